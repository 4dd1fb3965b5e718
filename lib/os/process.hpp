// What the C library tells about this process and its machine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace cpudev::os {

/// An environment variable, or null. Always null in a set-user-ID program.
const char *environment_variable(const char *name) noexcept;

std::uint32_t real_user_id() noexcept;

/// RLIMIT_NPROC, or nothing if it is unlimited.
std::optional<std::uint64_t> user_thread_limit() noexcept;

/// RLIMIT_AS and RLIMIT_DATA, in bytes, likewise.
std::optional<std::uint64_t> address_space_limit() noexcept;
std::optional<std::uint64_t> data_limit() noexcept;

std::size_t system_page_size() noexcept;

/// Each of these is 0 if unknown.
std::uint64_t physical_memory() noexcept;
std::uint32_t cache_line_size() noexcept;

/// The step of the timestamp clock; at least 1.
std::size_t clock_resolution_ns() noexcept;

} // namespace cpudev::os
