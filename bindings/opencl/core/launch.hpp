// Commands that run kernels and native functions.
#pragma once

#include "core/command.hpp"
#include "core/kernel.hpp"

namespace cpudev::opencl {

/// Each array has `rank` elements, or is null. A null `global_size` is an empty range, and a null
/// `local_size` lets the library choose.
struct NDRange {
  cl_uint rank;
  const size_t *offset;
  const size_t *global_size;
  const size_t *local_size;
};

/// Submits a launch with a copy of the arguments. Fails if one of their buffers has been released.
/// Only a launch that is being recorded may lack some.
void submit_kernel(Command &command, const Kernel::Code &code, const KernelArguments &arguments,
                   const NDRange &range);

/// A call of a host function, with its own copy of a block of arguments.
class NativeKernel {
public:
  using Function = void(CL_CALLBACK *)(void *);

  NativeKernel(Context &context, Function function, const void *arguments, size_t size);

  /// Writes a buffer's address into the copy, `offset` bytes from its start.
  void set_pointer(size_t offset, const void *pointer) noexcept;
  void may_write(const MemoryObject &buffer) { written_.emplace_back(buffer.data, buffer.size); }
  void operator()() const;

private:
  Function function_;
  /// The arguments may hold vectors, which need more alignment than the heap gives.
  Allocation arguments_;
  std::vector<std::span<const std::byte>> written_;
};

} // namespace cpudev::opencl
