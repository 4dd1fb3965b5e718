// Running kernels and native functions.
#include "command.hpp"
#include "entry.hpp"
#include "kernel.hpp"

#include <algorithm>

namespace cpudev::opencl {
namespace {

/// OpenCL lets `global_size` be null, which is an empty range.
void set_range(cpudev_launch &launch, cl_uint rank, const size_t *offset,
               const size_t *global_size) {
  require(rank >= 1 && rank <= 3, CL_INVALID_WORK_DIMENSION, "work_dim must be 1, 2 or 3");
  launch.rank = rank;
  for (cl_uint axis = 0; global_size != nullptr && axis < rank; ++axis) {
    launch.global_size[axis] = global_size[axis];
    if (offset != nullptr) {
      require(offset[axis] <= SIZE_MAX - global_size[axis], CL_INVALID_GLOBAL_OFFSET,
              "an offset plus its size overflows size_t");
      launch.global_offset[axis] = offset[axis];
    }
  }
}

void set_group(cpudev_launch &launch, const size_t *local_size, size_t most) {
  size_t items = 1;
  bool is_empty = false;
  for (cl_uint axis = 0; axis < launch.rank; ++axis) {
    require(local_size[axis] <= most, CL_INVALID_WORK_ITEM_SIZE,
            "a local size is past CL_DEVICE_MAX_WORK_ITEM_SIZES");
    items *= local_size[axis];
    require(items <= most, CL_INVALID_WORK_GROUP_SIZE,
            "the group is past CL_DEVICE_MAX_WORK_GROUP_SIZE");
    is_empty |= launch.global_size[axis] == 0;
  }
  // Applications often make a group as large as its range, even when that is empty.
  if (items != 0 || !is_empty) {
    require(items != 0, CL_INVALID_WORK_GROUP_SIZE, "a local size is zero");
    std::copy_n(local_size, launch.rank, launch.local_size);
  }
}

void launch_kernel(Command &command, Queue &queue, Kernel &kernel, cl_uint rank,
                   const size_t *offset, const size_t *global_size, const size_t *local_size) {
  require_same_context(queue, kernel);
  const Kernel::Code &code = kernel.code_for(*queue.device);
  const Kernel::Arguments &arguments = kernel.arguments;
  cpudev_launch launch{};
  launch.struct_size = sizeof launch;
  launch.kernel = code.native;
  launch.flags = code.flags;
  launch.packed_arguments = arguments.packed.data();
  launch.packed_size = static_cast<std::uint32_t>(arguments.packed.size());
  set_range(launch, rank, offset, global_size);
  if (local_size != nullptr) {
    set_group(launch, local_size, queue.device->max_group_size);
  }
  require(arguments.set_count == kernel.parameters.size(), CL_INVALID_KERNEL_ARGS,
          "an argument has not been set");
  for (const WeakRef<Buffer> &argument : arguments.buffers) {
    if (argument) {
      Ref<Buffer> buffer = argument.lock();
      require(bool(buffer), CL_INVALID_KERNEL_ARGS, "an argument's buffer has been released");
      command.use(std::move(buffer));
    }
  }
  command.submit_launch(launch);
}

void enqueue_kernel(Queue &queue, Kernel &kernel, cl_uint rank, const size_t *offset,
                    const size_t *global_size, const size_t *local_size, cl_uint wait_count,
                    const cl_event *wait_list, cl_event *event) {
  Command command(queue, CL_COMMAND_NDRANGE_KERNEL, wait_count, wait_list, event);
  launch_kernel(command, queue, kernel, rank, offset, global_size, local_size);
}

void enqueue_task(Queue &queue, Kernel &kernel, cl_uint wait_count, const cl_event *wait_list,
                  cl_event *event) {
  Command command(queue, CL_COMMAND_TASK, wait_count, wait_list, event);
  const size_t one = 1;
  launch_kernel(command, queue, kernel, 1, nullptr, &one, &one);
}

void enqueue_native_kernel(Queue &queue, void(CL_CALLBACK *function)(void *), void *arguments,
                           size_t size, cl_uint buffer_count, const cl_mem *buffers,
                           const void **places, cl_uint wait_count, const cl_event *wait_list,
                           cl_event *event) {
  Command command(queue, CL_COMMAND_NATIVE_KERNEL, wait_count, wait_list, event);
  require(function != nullptr, CL_INVALID_VALUE, "user_func is NULL");
  require((arguments == nullptr) == (size == 0), CL_INVALID_VALUE,
          "args must be NULL exactly when cb_args is zero");
  require((buffers == nullptr) == (buffer_count == 0) && (places == nullptr) == (buffer_count == 0),
          CL_INVALID_VALUE, "buffers and places must be NULL exactly when their number is zero");

  // The arguments may hold vectors, which need more alignment than the heap gives.
  Allocation copy;
  if (size != 0) {
    copy = queue.context().allocator.allocate(size);
    std::memcpy(copy.get(), arguments, size);
  }
  for (cl_uint i = 0; i < buffer_count; ++i) {
    std::byte *data = nullptr;
    if (buffers[i] != nullptr) {
      Buffer &buffer = resolve<Buffer>(buffers[i]);
      command.use(buffer);
      data = buffer.data;
    }
    const std::uintptr_t offset =
        reinterpret_cast<std::uintptr_t>(places[i]) - reinterpret_cast<std::uintptr_t>(arguments);
    require(size >= sizeof data && offset <= size - sizeof data, CL_INVALID_VALUE,
            "a place in args_mem_loc lies outside args");
    std::memcpy(copy.get() + offset, &data, sizeof data);
  }
  command.submit_task([function, block = std::move(copy)] { function(block.get()); });
}

} // namespace

void add_launch_calls(cl_icd_dispatch &table) noexcept {
  table.clEnqueueNDRangeKernel = entry<enqueue_kernel>;
  table.clEnqueueTask = entry<enqueue_task>;
  table.clEnqueueNativeKernel = entry<enqueue_native_kernel>;
}

} // namespace cpudev::opencl
