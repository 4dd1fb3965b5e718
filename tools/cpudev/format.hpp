// Numbers as people read them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cli {

/// "512 KiB", "1.25 MiB", "23.5 GiB".
std::string format_bytes(std::uint64_t bytes);

/// "800 MHz", "2.45 GHz".
std::string format_frequency(std::uint64_t megahertz);

/// "0-3,8", as taskset reads it. The middle is left out of a list longer than `width`.
std::string format_ranges(std::vector<std::uint32_t> numbers, std::size_t width = SIZE_MAX);

/// "1 core", "2 cores".
std::string counted(std::uint64_t count, std::string_view noun);

/// Leaves out the empty parts.
std::string join(const std::vector<std::string> &parts, std::string_view separator = ", ");

} // namespace cli
