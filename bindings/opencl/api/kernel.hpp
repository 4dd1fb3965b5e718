#pragma once

#include "core/kernel.hpp"

namespace cpudev::opencl {

/// Fails if the kernel has no parameter at `index`.
inline const Parameter &checked_parameter(const KernelArguments &arguments, cl_uint index) {
  const std::span<const Parameter> parameters = arguments.parameters();
  require(index < parameters.size(), CL_INVALID_ARG_INDEX, "the kernel has no such parameter");
  return parameters[index];
}

// These check and do what clSetKernelArg, clSetKernelArgSVMPointer and clSetKernelExecInfo ask, to
// the arguments of a kernel or of a recorded launch.
void set_argument(const Context &context, KernelArguments &arguments, cl_uint index, size_t size,
                  const void *value);
void set_svm_argument(KernelArguments &arguments, cl_uint index, const void *pointer);
void set_exec_info(KernelArguments &arguments, cl_kernel_exec_info name, size_t size,
                   const void *value);

} // namespace cpudev::opencl
