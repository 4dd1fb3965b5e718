// Creating, finalizing, enqueuing and querying command buffers.
#include "api/command_buffer.hpp"

#include "api/enqueue.hpp"
#include "api/entry.hpp"
#include "api/icd.hpp"
#include "core/command_buffer.hpp"

namespace cpudev::opencl {

std::vector<cl_properties> read_flags_properties(const cl_properties *list,
                                                 std::initializer_list<FlagsProperty> allowed) {
  if (list == nullptr) {
    return {};
  }
  const cl_properties *next = list;
  for (; *next != 0; next += 2) {
    const auto *property = std::ranges::find(allowed, *next, &FlagsProperty::name);
    require(property != allowed.end(), CL_INVALID_VALUE, "a property is unknown");
    for (const cl_properties *earlier = list; earlier != next; earlier += 2) {
      require(*earlier != *next, CL_INVALID_VALUE, "a property is given twice");
    }
    require((next[1] & ~property->known_flags) == 0, CL_INVALID_VALUE,
            "a property has an unknown flag");
    property->value = next[1];
  }
  return {list, next + 1};
}

std::optional<Answer> describe_command_buffers(cl_device_info query) {
  switch (query) {
  case khr::command_buffer_capabilities:
    return khr::kernel_printf_capability | khr::simultaneous_use_capability;
  case khr::supported_queue_properties:
    return cl_command_queue_properties{CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE |
                                       CL_QUEUE_PROFILING_ENABLE};
  case khr::required_queue_properties:
    return cl_command_queue_properties{0};
  case khr::mutable_dispatch_capabilities:
    return khr::all_fields;
  default:
    return std::nullopt;
  }
}

namespace {

Result<CommandBuffer::Handle> create_command_buffer(Queue &queue, cl_uint queue_count,
                                                    const cl_properties *list) {
  require(queue_count == 1, CL_INVALID_VALUE, "a command buffer has exactly one queue");
  Ref<CommandBuffer> buffer = Ref<CommandBuffer>::make(queue);
  buffer->property_list = read_flags_properties(
      list, {{khr::buffer_flags, khr::simultaneous_use_flag | khr::mutable_flag, buffer->flags},
             {khr::buffer_asserts, khr::no_additional_work_groups, buffer->asserts}});
  return {publish(std::move(buffer))};
}

void finalize_command_buffer(CommandBuffer &buffer) { buffer.finalize(); }

void enqueue_command_buffer(CommandBuffer &buffer, cl_uint queue_count,
                            const cl_command_queue *queues, cl_uint wait_count,
                            const cl_event *wait_list, cl_event *event) {
  require(queue_count == (queues != nullptr ? 1 : 0), CL_INVALID_VALUE,
          "num_queues must be one, or zero if queues is NULL");
  Queue &queue = queues != nullptr ? resolve<Queue>(*queues) : *buffer.queue;
  require_same_context(queue, buffer);
  require(queue.device == buffer.queue->device, CL_INVALID_DEVICE,
          "the queue is not on the device that the commands were recorded for");
  Enqueue command(queue, khr::command_buffer_command, wait_count, wait_list, event);
  command.submit_replay(buffer.graph());
}

Answer get_command_buffer_info(CommandBuffer &buffer, cl_uint query) {
  switch (query) {
  case khr::buffer_queues:
    return handle_of(buffer.queue);
  case khr::buffer_num_queues:
    return cl_uint{1};
  case khr::buffer_reference_count:
    return reference_count(buffer);
  case khr::buffer_state:
    return buffer.state();
  case khr::buffer_properties_array:
    return buffer.property_list;
  case khr::buffer_context:
    return handle_of(buffer.context());
  default:
    unknown_query();
  }
}

// An error goes to the context of an entry's first parameter, so these two put a handle there.

CommandBuffer::Handle create_on_queues(cl_uint count, const cl_command_queue *queues,
                                       const cl_properties *list, cl_int *errcode_ret) {
  if (count != 0 && queues != nullptr) {
    return entry<create_command_buffer>(*queues, count, list, errcode_ret);
  }
  if (errcode_ret != nullptr) {
    *errcode_ret = CL_INVALID_VALUE;
  }
  return nullptr;
}

cl_int enqueue_on_queues(cl_uint count, cl_command_queue *queues, CommandBuffer::Handle buffer,
                         cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
  return entry<enqueue_command_buffer>(buffer, count, queues, wait_count, wait_list, event);
}

} // namespace

void *command_buffer_function(std::string_view name) noexcept {
  return find_function(name, {{"clCreateCommandBufferKHR", create_on_queues},
                              {"clRetainCommandBufferKHR", entry<retain_object<CommandBuffer>>},
                              {"clReleaseCommandBufferKHR", entry<release_object<CommandBuffer>>},
                              {"clFinalizeCommandBufferKHR", entry<finalize_command_buffer>},
                              {"clEnqueueCommandBufferKHR", enqueue_on_queues},
                              {"clGetCommandBufferInfoKHR", entry<get_command_buffer_info>}});
}

} // namespace cpudev::opencl
