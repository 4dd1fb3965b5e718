// Creating, querying and finishing command queues.
#include "core/queue.hpp"
#include "api/entry.hpp"
#include "api/icd.hpp"

namespace cpudev::opencl {
namespace {

constexpr cl_command_queue_properties host_queue_properties =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;

Ref<Queue> make_queue(Context &context, Device &device, cl_command_queue_properties properties) {
  require(contains(context.devices, device), CL_INVALID_DEVICE,
          "the device is not one of the context's");
  require((properties & ~host_queue_properties) == 0, CL_INVALID_VALUE,
          "the queue's properties are not valid");
  return Ref<Queue>::make(context, device, properties);
}

Result<cl_command_queue> create_queue(Context &context, Device &device,
                                      cl_command_queue_properties properties) {
  return {publish(make_queue(context, device, properties))};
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

  Ref<Queue> queue = make_queue(context, device, properties);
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

/// Commands are issued as they are enqueued.
void flush_queue(Queue &) {}

void finish_queue(Queue &queue) { queue.finish(); }

} // namespace

void add_queue_calls(cl_icd_dispatch &table) noexcept {
  table.clCreateCommandQueue = entry<create_queue>;
  table.clCreateCommandQueueWithProperties = entry<create_queue_with_properties>;
  table.clRetainCommandQueue = entry<retain_object<Queue>>;
  table.clReleaseCommandQueue = entry<release_object<Queue>>;
  table.clGetCommandQueueInfo = entry<get_queue_info>;
  table.clFlush = entry<flush_queue>;
  table.clFinish = entry<finish_queue>;
}

} // namespace cpudev::opencl
