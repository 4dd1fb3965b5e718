// The lists of target/extensions.hpp, in the forms that queries return.
#pragma once

#include "core/opencl.hpp"
#include "target/extensions.hpp"

#include <initializer_list>
#include <string>
#include <vector>

namespace cpudev::opencl {

using ExtensionKind = target::Extension::Kind;

/// Returns the names and versions of the listed extensions or features of the given kinds.
std::vector<cl_name_version> versioned_extensions(std::initializer_list<ExtensionKind> kinds);

/// Returns the names of a list, separated by spaces.
std::string names_of(const std::vector<cl_name_version> &list);

} // namespace cpudev::opencl
