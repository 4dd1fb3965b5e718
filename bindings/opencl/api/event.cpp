// User events, and waiting for, querying and observing any event.
#include "api/event.hpp"

#include "api/entry.hpp"
#include "api/icd.hpp"

namespace cpudev::opencl {

Event &check_event_list(cl_uint count, const cl_event *list) {
  require(count != 0 && list != nullptr, CL_INVALID_VALUE, "there are no events");
  Event &first = resolve<Event>(list[0]);
  for (cl_uint i = 1; i < count; ++i) {
    require_same_context(first, resolve<Event>(list[i]));
  }
  return first;
}

namespace {

Result<cl_event> create_user_event(Context &context) {
  return {publish(Ref<Event>::make(context))};
}

void set_user_event_status(Event &event, cl_int status) {
  require(!event.queue, CL_INVALID_EVENT, "the event is not a user event");
  require(status <= CL_COMPLETE, CL_INVALID_VALUE, "the status must be CL_COMPLETE or negative");
  event.set_user_status(status);
}

void wait_for_events(cl_uint count, const cl_event *list) {
  // A callback may release the events, and with them the context.
  const Ref<Context> context = share(check_event_list(count, list).context());
  bool has_failure = false;
  for (cl_uint i = 0; i < count; ++i) {
    has_failure |= !resolve<Event>(list[i]).wait();
  }
  await_callbacks(context->callbacks);
  require(!has_failure, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, cpudev_error_message());
}

Answer get_event_info(Event &event, cl_event_info query) {
  switch (query) {
  case CL_EVENT_COMMAND_QUEUE:
    return handle_of(event.queue);
  case CL_EVENT_CONTEXT:
    return handle_of(event.context());
  case CL_EVENT_COMMAND_TYPE:
    return event.type;
  case CL_EVENT_COMMAND_EXECUTION_STATUS:
    return event.execution_status();
  case CL_EVENT_REFERENCE_COUNT:
    return reference_count(event);
  default:
    unknown_query();
  }
}

Answer get_profiling_info(Event &event, cl_profiling_info query) {
  if (query < CL_PROFILING_COMMAND_QUEUED || query > CL_PROFILING_COMMAND_COMPLETE) {
    unknown_query();
  }
  require(event.queue && event.queue->is_profiled(), CL_PROFILING_INFO_NOT_AVAILABLE,
          "only commands of a queue with CL_QUEUE_PROFILING_ENABLE are timed");
  require(event.execution_status() == CL_COMPLETE, CL_PROFILING_INFO_NOT_AVAILABLE,
          "the command is not complete");
  const cpudev_event_times times = event.times();
  const cl_ulong in_order[] = {event.queued_ns, times.submitted, times.started, times.ended,
                               times.ended};
  return in_order[query - CL_PROFILING_COMMAND_QUEUED];
}

void set_event_callback(Event &event, cl_int awaited, Event::Callback function, void *user) {
  require(function != nullptr, CL_INVALID_VALUE, "pfn_notify is NULL");
  require(awaited == CL_SUBMITTED || awaited == CL_RUNNING || awaited == CL_COMPLETE,
          CL_INVALID_VALUE, "the status must be CL_SUBMITTED, CL_RUNNING or CL_COMPLETE");
  event.add_callback(awaited, function, user);
}

} // namespace

void add_event_calls(cl_icd_dispatch &table) noexcept {
  table.clCreateUserEvent = entry<create_user_event>;
  table.clSetUserEventStatus = entry<set_user_event_status>;
  table.clRetainEvent = entry<retain_object<Event>>;
  table.clReleaseEvent = entry<release_object<Event>>;
  table.clWaitForEvents = entry<wait_for_events>;
  table.clGetEventInfo = entry<get_event_info>;
  table.clGetEventProfilingInfo = entry<get_profiling_info>;
  table.clSetEventCallback = entry<set_event_callback>;
}

} // namespace cpudev::opencl
