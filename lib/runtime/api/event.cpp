#include "queue/event.hpp"
#include "api/boundary.hpp"
#include "queue/queue.hpp"
#include "queue/wait.hpp"

using namespace cpudev;
using queue::Command;
using queue::resolve_live_event;

cpudev_status cpudev_event_retain(cpudev_event event) {
  return api::guard([&] { retain_handle<Command>(event.id); });
}

cpudev_status cpudev_event_release(cpudev_event event) {
  return api::guard([&] { release_handle<Command>(event.id); });
}

cpudev_status cpudev_event_wait(cpudev_event event) {
  return api::guard([&] {
    const Ref<Command> command = resolve_live_event(event.id);
    queue::require_may_wait();
    return queue::wait(*command);
  });
}

cpudev_status cpudev_event_wait_for(cpudev_event event, uint64_t timeout_ns) {
  return api::guard([&] {
    const Ref<Command> command = resolve_live_event(event.id);
    if (timeout_ns != 0) {
      queue::require_may_wait();
    }
    return queue::wait_for(*command, timeout_ns);
  });
}

cpudev_bool cpudev_may_wait(void) { return is_wait_allowed() ? 1 : 0; }

cpudev_status cpudev_event_poll(cpudev_event event, cpudev_event_state *state) {
  return api::guard([&] {
    const Ref<Command> command = resolve_live_event(event.id);
    api::require(state, "state");
    *state = queue::state_of(*command);
  });
}

cpudev_status cpudev_event_get_times(cpudev_event event, cpudev_event_times *times) {
  return api::guard([&] {
    const Ref<Command> command = resolve_live_event(event.id);
    api::require(times, "times");
    *times = queue::times_of(*command);
  });
}

cpudev_status cpudev_event_cancel(cpudev_event event) {
  return api::guard([&] { queue::cancel(*resolve_live_event(event.id)); });
}

cpudev_status cpudev_event_on_state(cpudev_event event, cpudev_event_state state,
                                    cpudev_event_fn fn, void *user, cpudev_destructor_fn destroy) {
  return api::guard([&] {
    UserData data(user, destroy);
    const Ref<Command> command = resolve_live_event(event.id);
    api::require(fn, "fn");
    if (state < CPUDEV_EVENT_SUBMITTED || state > CPUDEV_EVENT_COMPLETE) {
      fail(CPUDEV_ERROR_INVALID_VALUE, "state is ", state,
           "; it must be CPUDEV_EVENT_SUBMITTED, _RUNNING or _COMPLETE");
    }
    queue::add_callback(*command, state, fn, std::move(data));
  });
}

cpudev_status cpudev_event_on_complete(cpudev_event event, cpudev_event_fn fn, void *user,
                                       cpudev_destructor_fn destroy) {
  return cpudev_event_on_state(event, CPUDEV_EVENT_COMPLETE, fn, user, destroy);
}

cpudev_status cpudev_user_event_create(cpudev_event *event) {
  return api::guard([&] {
    api::require(event, "event");
    event->id = publish(queue::make_user_event());
  });
}

cpudev_status cpudev_user_event_signal(cpudev_event event, cpudev_status status,
                                       const char *message) {
  return api::guard([&] { queue::signal(*resolve_live_event(event.id), status, message); });
}
