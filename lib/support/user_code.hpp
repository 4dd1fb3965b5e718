// Calling the user's callbacks and destructors.
#pragma once

#include <cpudev/base.h>

#include <cstdint>
#include <utility>

namespace cpudev {

/// What a thread's user code may ask of the library about the call that it runs in.
struct UserCall {
  bool active = false;
  /// The code has said why it is about to fail.
  bool gave_reason = false;
  /// It is a host function of a queue that lets those wait.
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
  } catch (...) { // NOLINT(bugprone-empty-catch): nobody is left to tell, and we must not abort
  }
}

/// Owns the user's pointer. Take ownership first in a call, so that a rejection destroys it too.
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
