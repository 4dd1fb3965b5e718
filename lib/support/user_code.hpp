// Calling the user's callbacks and destructors.
#pragma once

#include <cpudev/base.h>

#include <cstdint>
#include <utility>

namespace cpudev {

/// The state of the call of user code that a thread is in.
struct UserCall {
  bool active = false;
  /// The code has given a reason for the failure that it is about to return.
  bool gave_reason = false;
  /// The code is a host function of a queue with CPUDEV_QUEUE_CALLS_MAY_WAIT.
  bool may_wait = false;
  std::uint32_t worker_index = 0;
};

constinit inline thread_local UserCall current_user_call;

inline bool is_wait_allowed() noexcept {
  return !current_user_call.active || current_user_call.may_wait;
}

/// Marks the calling thread as running user code. Scopes nest.
class UserCallScope {
public:
  explicit UserCallScope(std::uint32_t worker_index = 0) noexcept
      : current_(current_user_call),
        outer_(std::exchange(current_, {true, false, false, worker_index})) {}
  UserCallScope(const UserCallScope &) = delete;
  UserCallScope &operator=(const UserCallScope &) = delete;
  ~UserCallScope() { current_ = outer_; }

private:
  UserCall &current_;
  UserCall outer_;
};

/// Calls user code that has no way to report failure.
template <class Function, class... Arguments>
void notify_user(Function function, Arguments... arguments) noexcept {
  const UserCallScope scope;
  try {
    function(arguments...);
  } catch (...) { // NOLINT(bugprone-empty-catch): there is no caller to tell, and we must not abort
  }
}

/// Owns the user's pointer. An API call takes ownership first, so that the pointer is destroyed
/// even if the call is rejected.
class UserData {
public:
  UserData() = default;
  UserData(void *pointer, cpudev_destructor_fn destroy) noexcept
      : pointer_(pointer), destroy_(destroy) {}
  UserData(UserData &&other) noexcept
      : pointer_(other.pointer_), destroy_(std::exchange(other.destroy_, nullptr)) {}
  UserData &operator=(UserData &&other) noexcept {
    std::swap(pointer_, other.pointer_);
    std::swap(destroy_, other.destroy_);
    return *this;
  }
  ~UserData() {
    if (destroy_ != nullptr) {
      notify_user(destroy_, pointer_);
    }
  }

  void *get() const noexcept { return pointer_; }
  bool has_destructor() const noexcept { return destroy_ != nullptr; }

private:
  void *pointer_ = nullptr;
  cpudev_destructor_fn destroy_ = nullptr;
};

} // namespace cpudev
