#pragma once

#include "os/mutex.hpp"

#include <memory>
#include <mutex>

namespace cpudev::os {

/// A value made by the first thread that asks for it. If making it throws, or is cut off by a fork,
/// the next caller tries again.
template <class T> class Lazy {
public:
  Lazy() = default;
  explicit Lazy(T made) : value_(new T(std::move(made))) {}
  Lazy(const Lazy &) = delete;
  Lazy &operator=(const Lazy &) = delete;
  ~Lazy() { delete value_.load(std::memory_order_relaxed); }

  template <class Make> const T &get(Make make) const {
    const T *value = value_.load(std::memory_order_acquire);
    if (value == nullptr) [[unlikely]] {
      return make_once(make);
    }
    tsan::acquire(&value_);
    return *value;
  }

  /// Null if the value has not been made yet.
  const T *peek() const noexcept {
    const T *value = value_.load(std::memory_order_acquire);
    tsan::acquire(&value_);
    return value;
  }

private:
  template <class Make> [[gnu::noinline]] const T &make_once(Make make) const {
    const std::lock_guard lock(mutex_);
    const T *value = value_.load(std::memory_order_relaxed);
    if (value == nullptr) {
      value = new T(make());
      tsan::release(&value_);
      value_.store(value, std::memory_order_release);
    }
    return *value;
  }

  mutable std::atomic<const T *> value_{nullptr};
  mutable Mutex mutex_;
};

} // namespace cpudev::os
