#pragma once

#include "os/shared_object.hpp"
#include "target/target.hpp"

namespace cpudev::program {

/// Checks that `image` is a whole kernel library, and returns the union of its notes' targets. It
/// runs none of the library's code.
///
/// It catches accidents, such as a download cut short. It is no defence against a hostile file,
/// whose code would run with the process's rights anyway.
target::Target read_library_target(os::Bytes image);

/// The manifest in an image that read_library_target() has accepted. Empty if it has none.
std::string_view find_manifest(os::Bytes image);

/// Throws UNSUPPORTED_FORMAT or INVALID_BINARY unless we read this version of the format.
void check_format_version(std::uint32_t version);

} // namespace cpudev::program
