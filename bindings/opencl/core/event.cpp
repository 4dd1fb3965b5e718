#include "core/event.hpp"

#include <memory>
#include <tuple>

namespace cpudev::opencl {
namespace {

struct EventCallback {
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
  /// The status that was awaited, or the error that ended the command.
  cl_int status;
  Event::Callback function;
  void *user;
  DeferredCall deferred{};
};

} // namespace

Event::Event(Context &context) : user_context(share(context)), type(CL_COMMAND_USER) {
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

cpudev_event_times Event::times() const {
  cpudev_event_times measured{};
  check(cpudev_event_get_times(native, &measured));
  return measured;
}

bool Event::wait() const {
  cpudev_status status = cpudev_event_wait(native);
  if (status == CPUDEV_ERROR_WAIT_FORBIDDEN) {
    status = cpudev_event_wait_for(native, 0);
    require_may_block(status != CPUDEV_ERROR_TIMEOUT);
  }
  return status == CPUDEV_SUCCESS;
}

void Event::set_user_status(cl_int status) {
  cl_int before = CL_SUBMITTED;
  require(user_status.compare_exchange_strong(before, status), CL_INVALID_OPERATION,
          "the event's status has been set already");
  // A callback may release the event.
  const Ref<Event> held = share(*this);
  check(cpudev_user_event_signal(
      native, status == CL_COMPLETE ? CPUDEV_SUCCESS : CPUDEV_ERROR_CANCELLED, nullptr));
  await_callbacks(context().callbacks);
}

void Event::add_callback(cl_int awaited, Callback function, void *user) {
  static_assert(CPUDEV_EVENT_COMPLETE - CL_RUNNING == CPUDEV_EVENT_RUNNING &&
                CPUDEV_EVENT_COMPLETE - CL_SUBMITTED == CPUDEV_EVENT_SUBMITTED);
  prepare_for_callbacks();
  // The callback may release the event.
  const Ref<Event> held = share(*this);
  const bool is_due = execution_status() <= awaited;
  std::unique_ptr<EventCallback> callback(new EventCallback{held, awaited, function, user});
  check(cpudev_event_on_state(native, CPUDEV_EVENT_COMPLETE - awaited, EventCallback::fall_due,
                              callback.get(), nullptr));
  std::ignore = callback.release();
  if (is_due) {
    await_callbacks(context().callbacks);
  }
}

} // namespace cpudev::opencl
