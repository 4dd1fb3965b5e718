#include "core/launch.hpp"

#include <cstring>

namespace cpudev::opencl {

void submit_kernel(Command &command, const Kernel::Code &code, const KernelArguments &arguments,
                   const NDRange &range) {
  cpudev_launch launch{};
  launch.struct_size = sizeof launch;
  launch.kernel = code.native;
  launch.flags = code.flags;
  launch.packed_arguments = arguments.packed().data();
  launch.packed_size = static_cast<std::uint32_t>(arguments.packed().size());
  launch.rank = range.rank;
  for (cl_uint axis = 0; axis < range.rank; ++axis) {
    launch.global_offset[axis] = range.offset != nullptr ? range.offset[axis] : 0;
    launch.global_size[axis] = range.global_size != nullptr ? range.global_size[axis] : 0;
    launch.local_size[axis] = range.local_size != nullptr ? range.local_size[axis] : 0;
  }
  for (const WeakRef<MemoryObject> &argument : arguments.memory_objects()) {
    if (argument) {
      Ref<MemoryObject> memory = argument.upgrade();
      require(bool(memory), CL_INVALID_KERNEL_ARGS, "an argument's buffer has been released");
      command.hold(std::move(memory));
    }
  }
  command.submit_launch(launch);
}

NativeKernel::NativeKernel(Context &context, Function function, const void *arguments, size_t size)
    : function_(function) {
  if (size != 0) {
    arguments_ = context.allocator.allocate(size);
    std::memcpy(arguments_.get(), arguments, size);
  }
}

void NativeKernel::set_pointer(size_t offset, const void *pointer) noexcept {
  std::memcpy(arguments_.get() + offset, &pointer, sizeof pointer);
}

} // namespace cpudev::opencl
