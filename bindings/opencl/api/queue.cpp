#include "queue.hpp"

#include "entry.hpp"

namespace cpudev::opencl {
namespace {

static_assert(CPUDEV_QUEUE_OUT_OF_ORDER == CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE &&
              CPUDEV_QUEUE_PROFILING == CL_QUEUE_PROFILING_ENABLE);

constexpr cl_command_queue_properties host_queue_properties =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;

Result<cl_command_queue> create_queue(Context &context, Device &device,
                                      cl_command_queue_properties properties) {
  return {publish(Ref<Queue>::make(context, device, properties))};
}

Result<cl_command_queue> create_queue_with_properties(Context &context, Device &device,
                                                      const cl_queue_properties *list) {
  const cl_queue_properties *flags = nullptr;
  const cl_queue_properties *size = nullptr;
  const cl_queue_properties *next = list;
  for (; next != nullptr && *next != 0; next += 2) {
    require(*next == CL_QUEUE_PROPERTIES || *next == CL_QUEUE_SIZE, CL_INVALID_VALUE,
            "a property is unknown");
    const cl_queue_properties *&value = *next == CL_QUEUE_SIZE ? size : flags;
    require(value == nullptr, CL_INVALID_VALUE, "a property is given twice");
    value = next + 1;
  }
  const cl_command_queue_properties properties = flags != nullptr ? *flags : 0;
  constexpr cl_bitfield on_device = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
  require((properties & ~(CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE_DEFAULT)) != on_device,
          CL_INVALID_QUEUE_PROPERTIES, "queues on the device are not supported");
  require(size == nullptr, CL_INVALID_VALUE, "only a queue on the device has a size");

  Ref<Queue> queue = Ref<Queue>::make(context, device, properties);
  if (list != nullptr) {
    queue->property_list.assign(list, next + 1);
  }
  return {publish(std::move(queue))};
}

Answer get_queue_info(Queue &queue, cl_command_queue_info query) {
  switch (query) {
  case CL_QUEUE_CONTEXT:
    return handle_of(queue.owner);
  case CL_QUEUE_DEVICE:
    return handle_of(queue.device);
  case CL_QUEUE_REFERENCE_COUNT:
    return reference_count(queue);
  case CL_QUEUE_PROPERTIES:
    return queue.properties;
  case CL_QUEUE_PROPERTIES_ARRAY:
    return queue.property_list;
  case CL_QUEUE_DEVICE_DEFAULT:
    return cl_command_queue{};
  case CL_QUEUE_SIZE:
    fail(CL_INVALID_COMMAND_QUEUE, "only a queue on the device has a size");
  default:
    unknown_query();
  }
}

/// OpenCL 1.1 withdrew this call, and lets a device refuse any change.
void set_queue_property(Queue &queue, cl_command_queue_properties properties, cl_bool enable,
                        cl_command_queue_properties *old_properties) {
  require((properties & ~host_queue_properties) == 0, CL_INVALID_VALUE, "a property is unknown");
  require((queue.properties & properties) == (enable != CL_FALSE ? properties : 0),
          CL_INVALID_QUEUE_PROPERTIES, "a queue keeps the properties that it was made with");
  if (old_properties != nullptr) {
    *old_properties = queue.properties;
  }
}

/// Commands are issued as they are enqueued.
void flush_queue(Queue &) {}

void finish_queue(Queue &queue) {
  const Context &context = queue.context();
  const cpudev_status status = cpudev_queue_finish(queue.native);
  await_callbacks(context.callbacks);
  // A command that a user event ended is the application's own doing, and its event tells.
  if (status != CPUDEV_ERROR_DEPENDENCY_FAILED) {
    check(status);
  }
}

} // namespace

Queue::Queue(Context &context, Device &target, cl_command_queue_properties options)
    : owner(context), device(target), properties(options) {
  require(contains(context.devices, target), CL_INVALID_DEVICE,
          "the device is not one of the context's");
  require((options & ~host_queue_properties) == 0, CL_INVALID_VALUE,
          "the queue's properties are not valid");
  cpudev_queue_options request{};
  request.struct_size = sizeof request;
  // A native kernel may make blocking calls.
  request.flags = static_cast<cpudev_queue_flags>(options) | CPUDEV_QUEUE_CALLS_MAY_WAIT;
  check(cpudev_queue_create(target.native, &request, native.out()));
}

void add_queue_calls(cl_icd_dispatch &table) noexcept {
  table.clCreateCommandQueue = entry<create_queue>;
  table.clCreateCommandQueueWithProperties = entry<create_queue_with_properties>;
  table.clRetainCommandQueue = entry<retain<Queue>>;
  table.clReleaseCommandQueue = entry<release<Queue>>;
  table.clGetCommandQueueInfo = entry<get_queue_info>;
  table.clSetCommandQueueProperty = entry<set_queue_property>;
  table.clFlush = entry<flush_queue>;
  table.clFinish = entry<finish_queue>;
}

} // namespace cpudev::opencl
