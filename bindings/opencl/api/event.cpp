#include "event.hpp"

#include "entry.hpp"

#include <tuple>

namespace cpudev::opencl {

Event::Event(Context &context) : user_context(context), type(CL_COMMAND_USER) {
  check(cpudev_user_event_create(native.out()));
}

cl_int Event::execution_status() const {
  cpudev_event_state state = 0;
  check(cpudev_event_poll(native, &state));
  constexpr cl_int statuses[] = {CL_QUEUED, CL_SUBMITTED, CL_RUNNING};
  return state < CPUDEV_EVENT_COMPLETE ? statuses[state]
                                       : final_status(cpudev_event_wait_for(native, 0));
}

cl_int Event::final_status(cpudev_status result) const noexcept {
  const cl_int set = user_status.load();
  return set < 0 ? set : error_code(result);
}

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
  cl_int before = CL_SUBMITTED;
  require(event.user_status.compare_exchange_strong(before, status), CL_INVALID_OPERATION,
          "the event's status has been set already");
  // A callback may release the event.
  const Ref<Event> held(event);
  check(cpudev_user_event_signal(
      event.native, status == CL_COMPLETE ? CPUDEV_SUCCESS : CPUDEV_ERROR_CANCELLED, nullptr));
  await_callbacks(event.context().callbacks);
}

void wait_for_events(cl_uint count, const cl_event *list) {
  const Ref<Context> context(check_event_list(count, list).context());
  bool has_failure = false;
  for (cl_uint i = 0; i < count; ++i) {
    const Event &event = resolve<Event>(list[i]);
    cpudev_status status = cpudev_event_wait(event.native);
    if (status == CPUDEV_ERROR_WAIT_FORBIDDEN) {
      status = cpudev_event_wait_for(event.native, 0);
      require(status != CPUDEV_ERROR_TIMEOUT, CL_INVALID_OPERATION,
              "the process has no thread for callbacks, so they may not block");
    }
    has_failure |= status != CPUDEV_SUCCESS;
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
  cpudev_event_times times{};
  check(cpudev_event_get_times(event.native, &times));
  const cl_ulong in_order[] = {event.queued_ns, times.submitted, times.started, times.ended,
                               times.ended};
  return in_order[query - CL_PROFILING_COMMAND_QUEUED];
}

struct EventCallback {
  using Function = void(CL_CALLBACK *)(cl_event, cl_int, void *);

  static void fall_due(void *self, cpudev_status result, const char *) noexcept {
    auto &callback = *static_cast<EventCallback *>(self);
    if (result != CPUDEV_SUCCESS) {
      callback.status = callback.event->final_status(result);
    }
    callback.deferred = {call, self, callback.event->context().callbacks};
    defer(callback.deferred);
  }

  static void call(void *self) noexcept {
    const std::unique_ptr<EventCallback> callback(static_cast<EventCallback *>(self));
    callback->function(handle_of(callback->event), callback->status, callback->user);
  }

  Ref<Event> event;
  /// The one awaited, or the error that ended the command.
  cl_int status;
  Function function;
  void *user;
  DeferredCall deferred{};
};

void set_event_callback(Event &event, cl_int awaited, EventCallback::Function function,
                        void *user) {
  require(function != nullptr, CL_INVALID_VALUE, "pfn_notify is NULL");
  require(awaited == CL_SUBMITTED || awaited == CL_RUNNING || awaited == CL_COMPLETE,
          CL_INVALID_VALUE, "the status must be CL_SUBMITTED, CL_RUNNING or CL_COMPLETE");
  static_assert(CPUDEV_EVENT_COMPLETE - CL_RUNNING == CPUDEV_EVENT_RUNNING &&
                CPUDEV_EVENT_COMPLETE - CL_SUBMITTED == CPUDEV_EVENT_SUBMITTED);
  prepare_for_callbacks();
  // The callback may release the event.
  const Ref<Event> held(event);
  const bool is_due = event.execution_status() <= awaited;
  std::unique_ptr<EventCallback> callback(new EventCallback{held, awaited, function, user});
  check(cpudev_event_on_state(event.native, CPUDEV_EVENT_COMPLETE - awaited,
                              EventCallback::fall_due, callback.get(), nullptr));
  std::ignore = callback.release();
  if (is_due) {
    await_callbacks(event.context().callbacks);
  }
}

} // namespace

void add_event_calls(cl_icd_dispatch &table) noexcept {
  table.clCreateUserEvent = entry<create_user_event>;
  table.clSetUserEventStatus = entry<set_user_event_status>;
  table.clRetainEvent = entry<retain<Event>>;
  table.clReleaseEvent = entry<release<Event>>;
  table.clWaitForEvents = entry<wait_for_events>;
  table.clGetEventInfo = entry<get_event_info>;
  table.clGetEventProfilingInfo = entry<get_profiling_info>;
  table.clSetEventCallback = entry<set_event_callback>;
}

} // namespace cpudev::opencl
