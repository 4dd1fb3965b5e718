#pragma once

#include "core/kernel.hpp"

namespace cpudev::opencl {

/// Fails if the kernel has no parameter at `index`.
inline const Parameter &checked_parameter(const Kernel &kernel, cl_uint index) {
  const std::span<const Parameter> parameters = kernel.arguments.parameters();
  require(index < parameters.size(), CL_INVALID_ARG_INDEX, "the kernel has no such parameter");
  return parameters[index];
}

} // namespace cpudev::opencl
