/// @file
/// Events: waiting for commands, and learning how they ended.
#ifndef CPUDEV_CPP_EVENT_HPP
#define CPUDEV_CPP_EVENT_HPP

#include <cpudev/cpp/handle.hpp>

#include <chrono>
#include <string_view>
#include <type_traits>

CPUDEV_BEGIN_NAMESPACE

/// How far a command has come.
enum class event_state : cpudev_event_state {
  queued = CPUDEV_EVENT_QUEUED,       ///< Waiting for other commands.
  submitted = CPUDEV_EVENT_SUBMITTED, ///< Free to run. A user event starts here.
  running = CPUDEV_EVENT_RUNNING,     ///< Running.
  complete = CPUDEV_EVENT_COMPLETE,   ///< Succeeded or failed; its code has stopped.
};

/// When a command reached each state, on the clock of device::get_timestamps().
struct event_times {
  std::chrono::nanoseconds queued;    ///< The submitting call was entered.
  std::chrono::nanoseconds submitted; ///< All that it waited for was complete.
  std::chrono::nanoseconds started;   ///< Just before its first work-group.
  std::chrono::nanoseconds ended;     ///< Just after its last.
};

/// The progress and the result of one command. Destroying it neither waits nor cancels.
class event : public handle<cpudev_event, cpudev_event_retain, cpudev_event_release> {
public:
  using handle::handle;

  /// Waits for the command, helping to run it, and throws if it failed. See cpudev_event_wait().
  void wait() const { check(cpudev_event_wait(get())); }

  /// Sleeps until the command is complete, or returns false after `timeout`. Throws if it failed.
  template <class Rep, class Period>
  [[nodiscard]] bool wait_for(std::chrono::duration<Rep, Period> timeout) const {
    // In floating point, so that duration::max() does not overflow.
    const double wanted = std::chrono::duration<double, std::nano>(timeout).count();
    const std::uint64_t ns = wanted >= 0x1p64 ? UINT64_MAX
                             : wanted > 0     ? static_cast<std::uint64_t>(wanted)
                                              : 0;
    const cpudev_status result = cpudev_event_wait_for(get(), ns);
    if (result == CPUDEV_ERROR_TIMEOUT) {
      return false;
    }
    check(result);
    return true;
  }

  /// How far the command has come.
  event_state state() const {
    cpudev_event_state raw = 0;
    check(cpudev_event_poll(get(), &raw));
    return static_cast<event_state>(raw);
  }

  /// The times of a complete command from a queue with queue_options::profiling.
  event_times times() const {
    using std::chrono::nanoseconds;
    cpudev_event_times raw{};
    check(cpudev_event_get_times(get(), &raw));
    return {nanoseconds(raw.queued), nanoseconds(raw.submitted), nanoseconds(raw.started),
            nanoseconds(raw.ended)};
  }

  /// Asks the command to stop, without waiting. See cpudev_event_cancel().
  void cancel() const { check(cpudev_event_cancel(get())); }

  /// Calls `callback(status, std::string_view message)` once, on any thread, when the command is
  /// complete. An exception from it cannot be caught, and so ends the program.
  template <class Callback> void on_complete(Callback callback) const {
    check(cpudev_event_on_complete(get(), notify<Callback>, new Callback(std::move(callback)),
                                   detail::destroy<Callback>));
  }

  /// The same when the command reaches a state. See cpudev_event_on_state().
  template <class Callback> void on_state(event_state reached, Callback callback) const {
    check(cpudev_event_on_state(get(), static_cast<cpudev_event_state>(reached), notify<Callback>,
                                new Callback(std::move(callback)), detail::destroy<Callback>));
  }

private:
  template <class Callback>
  static void notify(void *user, cpudev_status result, const char *message) noexcept {
    (*static_cast<Callback *>(user))(static_cast<status>(result), std::string_view(message));
  }
};

/// An event that the program completes. Releasing its last handle before that cancels it.
class user_event : public event {
public:
  using event::event;

  /// Makes one.
  static user_event create() {
    cpudev_event made{};
    check(cpudev_user_event_create(&made));
    return {adopt, made};
  }

  /// Completes it, by default with success. See cpudev_user_event_signal().
  void signal(status result = status::success, const std::string &message = {}) const {
    check(cpudev_user_event_signal(get(), static_cast<cpudev_status>(result),
                                   message.empty() ? nullptr : message.c_str()));
  }
};

/// False inside a kernel, loop body, host function or callback, where a wait throws
/// status::wait_forbidden. See also queue_options::calls_may_wait.
inline bool may_wait() noexcept { return cpudev_may_wait() != 0; }

CPUDEV_END_NAMESPACE

#endif
