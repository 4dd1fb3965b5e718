#include "core/launch.hpp"

#include "core/checks.hpp"

#include <cstddef>
#include <cstring>

namespace cpudev::opencl {
namespace {

void note_usm(Command &command, const KernelArguments &arguments) {
  if (arguments.indirect_usm_types != 0) {
    command.may_use_usm(nullptr, arguments.indirect_usm_types);
  }
  if (arguments.indirect_usm_types == all_usm_types) {
    return;
  }
  for (const void *pointer : arguments.indirect_usm) {
    command.may_use_usm(pointer);
  }
  for (const Parameter &parameter : arguments.parameters()) {
    static_assert(offsetof(target::ImageDescriptor, pixels) == 0);
    if (parameter.kind == CPUDEV_PARAMETER_POINTER || parameter.kind == CPUDEV_PARAMETER_IMAGE) {
      const void *pointer = nullptr;
      std::memcpy(static_cast<void *>(&pointer), arguments.packed().data() + parameter.offset,
                  sizeof pointer);
      command.may_use_usm(pointer);
    }
  }
}

/// Returns the packed arguments, followed by the extent of each buffer. The library could not tell
/// a sub-buffer from its parent by the address.
std::vector<std::byte> with_extents(const KernelArguments &arguments) {
  std::vector<std::byte> bytes(arguments.packed().begin(), arguments.packed().end());
  for (const WeakRef<MemoryObject> &argument : arguments.memory_objects()) {
    const Ref<MemoryObject> memory = argument ? argument.upgrade() : Ref<MemoryObject>();
    const cpudev_extent extent =
        memory ? extent_of(memory->data, memory->size, memory->flags) : cpudev_extent{};
    const auto extent_bytes = std::as_bytes(std::span(&extent, 1));
    bytes.insert(bytes.end(), extent_bytes.begin(), extent_bytes.end());
  }
  return bytes;
}

void record_launch(Command &command, const cpudev_launch &launch) {
  const auto *packed = static_cast<const std::byte *>(launch.packed_arguments);
  command.submit_or_record([launch, bytes = std::vector(packed, packed + launch.packed_size)](
                               cpudev_queue queue, auto... rest) {
    cpudev_launch own = launch;
    own.packed_arguments = bytes.data();
    return queue_launch(queue, &own, rest...);
  });
}

/// The library checks a launch's range before it refuses one that has no arguments.
void record_range_check(Command &command, cpudev_launch launch) {
  launch.packed_arguments = nullptr;
  launch.packed_size = 0;
  command.step()->lacks_arguments = true;
  command.submit_or_record([launch](cpudev_queue queue, auto... rest) -> cpudev_status {
    const cpudev_status status = queue_launch(queue, &launch, rest...);
    return status == CPUDEV_ERROR_INVALID_ARGUMENTS ? cpudev_status{CPUDEV_SUCCESS} : status;
  });
}

} // namespace

void submit_kernel(Command &command, const Kernel::Code &code, const KernelArguments &arguments,
                   const NDRange &range) {
  // Each field is set by itself, because GCC clears a struct of this size with a slow `rep stos`.
  cpudev_launch launch;
  static_assert(offsetof(cpudev_launch, destroy) + sizeof launch.destroy == sizeof launch);
  launch.struct_size = sizeof launch;
  launch.rank = range.rank;
  launch.kernel = code.native;
  for (cl_uint axis = 0; axis < 3; ++axis) {
    const auto given = [&](const size_t *sizes) {
      return sizes != nullptr && axis < range.rank ? sizes[axis] : 0;
    };
    launch.global_size[axis] = given(range.global_size);
    launch.global_offset[axis] = given(range.offset);
    launch.local_size[axis] = given(range.local_size);
  }
  launch.local_memory_size = 0;
  launch.arguments = nullptr;
  launch.packed_arguments = arguments.packed().data();
  launch.argument_count = 0;
  launch.packed_size = static_cast<std::uint32_t>(arguments.packed().size());
  launch.flags = code.flags;
  launch.reserved = 0;
  launch.keep_alive = nullptr;
  launch.destroy = nullptr;
  for (const WeakRef<MemoryObject> &argument : arguments.memory_objects()) {
    if (argument) {
      Ref<MemoryObject> memory = argument.upgrade();
      require(bool(memory), CL_INVALID_KERNEL_ARGS,
              "an argument's buffer or image has been released");
      command.hold(std::move(memory));
    }
  }
  if (command.tracks_usm()) {
    note_usm(command, arguments);
  }
  std::vector<std::byte> extended;
  if (code.is_checked) [[unlikely]] {
    extended = with_extents(arguments);
    launch.packed_arguments = extended.data();
    launch.packed_size = static_cast<std::uint32_t>(extended.size());
  }
  if (command.step() == nullptr) [[likely]] {
    command.submit_launch(launch);
  } else if (arguments.are_all_set()) {
    record_launch(command, launch);
  } else {
    record_range_check(command, launch);
  }
}

NativeKernel::NativeKernel(Context &context, Function function, const void *arguments, size_t size)
    : function_(function) {
  if (size != 0) {
    arguments_ = context.allocator.allocate(size);
    std::memcpy(arguments_.get(), arguments, size);
  }
}

void NativeKernel::operator()() const {
  function_(arguments_.get());
  for (const std::span<const std::byte> buffer : written_) {
    cpudev_extent_mark_written(buffer.data(), buffer.size());
  }
}

void NativeKernel::set_pointer(size_t offset, const void *pointer) noexcept {
  std::memcpy(arguments_.get() + offset, &pointer, sizeof pointer);
}

} // namespace cpudev::opencl
