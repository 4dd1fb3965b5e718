// Enqueuing kernels and native functions.
#include "core/launch.hpp"
#include "api/enqueue.hpp"
#include "api/entry.hpp"
#include "api/icd.hpp"
#include "api/memory_checks.hpp"
#include "api/recordable.hpp"
#include "support/address.hpp"

namespace cpudev::opencl {
namespace {

/// Returns whether the work-group size should be used. Applications often make a group as large as
/// its range even when that is empty, and such a size is ignored.
bool check_group(const NDRange &range, size_t most) {
  size_t items = 1;
  bool is_empty = range.global_size == nullptr;
  for (cl_uint axis = 0; axis < range.rank; ++axis) {
    require(range.local_size[axis] <= most, CL_INVALID_WORK_ITEM_SIZE,
            "a local size is past CL_DEVICE_MAX_WORK_ITEM_SIZES");
    items *= range.local_size[axis];
    require(items <= most, CL_INVALID_WORK_GROUP_SIZE,
            "the group is past CL_DEVICE_MAX_WORK_GROUP_SIZE");
    is_empty = is_empty || range.global_size[axis] == 0;
  }
  require(items != 0 || is_empty, CL_INVALID_WORK_GROUP_SIZE, "a local size is zero");
  return items != 0;
}

void launch_kernel(Command &command, const Kernel &kernel, const NDRange &given) {
  const Queue &queue = command.queue();
  require_same_context(queue, kernel);
  const Kernel::Code &code = kernel.code_for(*queue.device);
  const NDRange range = checked_range(given, *queue.device);
  require(kernel.arguments.are_all_set(), CL_INVALID_KERNEL_ARGS, "an argument has not been set");
  submit_kernel(command, code, kernel.arguments, range);
}

void enqueue_kernel(Queue &queue, Kernel &kernel, cl_uint rank, const size_t *offset,
                    const size_t *global_size, const size_t *local_size, cl_uint wait_count,
                    const cl_event *wait_list, cl_event *event) {
  Enqueue command(queue, CL_COMMAND_NDRANGE_KERNEL, wait_count, wait_list, event);
  launch_kernel(command, kernel, {rank, offset, global_size, local_size});
}

void enqueue_task(Queue &queue, Kernel &kernel, cl_uint wait_count, const cl_event *wait_list,
                  cl_event *event) {
  Enqueue command(queue, CL_COMMAND_TASK, wait_count, wait_list, event);
  const size_t one = 1;
  launch_kernel(command, kernel, {1, nullptr, &one, &one});
}

void enqueue_native_kernel(Queue &queue, NativeKernel::Function function, void *arguments,
                           size_t size, cl_uint buffer_count, const cl_mem *buffers,
                           const void **locations, cl_uint wait_count, const cl_event *wait_list,
                           cl_event *event) {
  Enqueue command(queue, CL_COMMAND_NATIVE_KERNEL, wait_count, wait_list, event);
  require(function != nullptr, CL_INVALID_VALUE, "user_func is NULL");
  require((arguments == nullptr) == (size == 0), CL_INVALID_VALUE,
          "args must be NULL exactly when cb_args is zero");
  require((buffers == nullptr) == (buffer_count == 0) &&
              (locations == nullptr) == (buffer_count == 0),
          CL_INVALID_VALUE, "buffers and places must be NULL exactly when their number is zero");

  NativeKernel call(queue.context(), function, arguments, size);
  for (cl_uint i = 0; i < buffer_count; ++i) {
    std::byte *data = nullptr;
    if (buffers[i] != nullptr) {
      MemoryObject &buffer = resolve<MemoryObject>(buffers[i]);
      require_buffer(buffer);
      command.use(buffer);
      data = buffer.data;
      command.may_use_usm(data);
      call.may_write(buffer);
    }
    const std::uintptr_t offset = address_of(locations[i]) - address_of(arguments);
    require(size >= sizeof data && offset <= size - sizeof data, CL_INVALID_VALUE,
            "a place in args_mem_loc lies outside args");
    call.set_pointer(offset, data);
  }
  command.submit_task(std::move(call));
}

} // namespace

NDRange checked_range(NDRange range, const Device &device) {
  require(range.rank >= 1 && range.rank <= 3, CL_INVALID_WORK_DIMENSION,
          "work_dim must be 1, 2 or 3");
  if (range.global_size == nullptr) {
    range.offset = nullptr;
  }
  for (cl_uint axis = 0; range.offset != nullptr && axis < range.rank; ++axis) {
    require(range.offset[axis] <= SIZE_MAX - range.global_size[axis], CL_INVALID_GLOBAL_OFFSET,
            "an offset plus its size overflows size_t");
  }
  if (range.local_size != nullptr && !check_group(range, device.max_group_size)) {
    range.local_size = nullptr;
  }
  return range;
}

void add_launch_calls(cl_icd_dispatch &table) noexcept {
  table.clEnqueueNDRangeKernel = entry<enqueue_kernel>;
  table.clEnqueueTask = entry<enqueue_task>;
  table.clEnqueueNativeKernel = entry<enqueue_native_kernel>;
}

} // namespace cpudev::opencl
