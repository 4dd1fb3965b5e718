// The last link, which needs no program or library of the system, and no writable folder.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace cpudev::compiler {

/// Fails the build if the ELF object still calls a work-item intrinsic.
void check_imports(std::string_view object);

/// The result names only those system libraries that `objects` call.
std::string link_shared_object(std::span<const std::string> objects);

/// One relocatable ELF file of several.
std::string merge_objects(std::span<const std::string> objects);

} // namespace cpudev::compiler
