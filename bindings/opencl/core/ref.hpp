// The driver's own references to its objects, and to the library's.
#pragma once

#include "pool.hpp"

#include <new>
#include <utility>

namespace cpudev::opencl {

template <class T> void destroy_unreferenced(void *address) noexcept {
  T &object = *static_cast<T *>(address);
  auto &slot = Pool<T>::slot_of(object);
  object.~T();
  slot.generation.store(slot.generation.load(std::memory_order_relaxed) + 1,
                        std::memory_order_relaxed);
  Pool<T>::give_back(slot);
}

/// Takes `amount` from an object's references, and destroys it if they were the last.
template <class T> void drop(T &object, std::uint64_t amount) noexcept {
  if (Pool<T>::slot_of(object).references.fetch_sub(amount, std::memory_order_acq_rel) != amount) {
    return;
  }
  if constexpr (requires { object.destructors; }) {
    if (object.destructors.defer_destruction(destroy_unreferenced<T>, &object,
                                             object.context().callbacks)) {
      return;
    }
  }
  destroy_unreferenced<T>(&object);
}

/// Keeps an object alive, unseen by the application's reference count.
template <class T> class Ref {
public:
  Ref() = default;
  Ref(T &object) noexcept : object_(&object) {
    Pool<T>::slot_of(object).references.fetch_add(1, std::memory_order_relaxed);
  }
  Ref(const Ref &other) noexcept : Ref(other ? Ref(*other) : Ref()) {}
  Ref(Ref &&other) noexcept : object_(other.leak()) {}
  Ref &operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Ref() {
    if (object_ != nullptr) {
      drop(*object_, 1);
    }
  }

  template <class... Arguments> static Ref make(Arguments &&...arguments) {
    auto &slot = Pool<T>::take();
    try {
      T *object = new (slot.storage) T(std::forward<Arguments>(arguments)...);
      slot.references.store(1, std::memory_order_release);
      return adopt(object);
    } catch (...) {
      Pool<T>::give_back(slot);
      throw;
    }
  }

  /// Takes over what leak() gave up.
  static Ref adopt(void *object) noexcept {
    Ref ref;
    ref.object_ = static_cast<T *>(object);
    return ref;
  }

  T *leak() noexcept { return std::exchange(object_, nullptr); }
  T *get() const noexcept { return object_; }
  T &operator*() const noexcept { return *object_; }
  T *operator->() const noexcept { return object_; }
  explicit operator bool() const noexcept { return object_ != nullptr; }
  bool operator==(const T *object) const noexcept { return object_ == object; }

private:
  T *object_ = nullptr;
};

/// Remembers an object without keeping it alive.
template <class T> class WeakRef {
public:
  WeakRef() = default;
  explicit WeakRef(T &object) noexcept
      : object_(&object),
        generation_(Pool<T>::slot_of(object).generation.load(std::memory_order_relaxed)) {}

  explicit operator bool() const noexcept { return object_ != nullptr; }

  /// Empty if the object has died.
  Ref<T> lock() const noexcept {
    auto &slot = Pool<T>::slot_of(*object_);
    std::uint64_t references = slot.references.load(std::memory_order_relaxed);
    do {
      if (references == 0) {
        return {};
      }
    } while (!slot.references.compare_exchange_weak(references, references + 1,
                                                    std::memory_order_acquire));
    Ref<T> ref = Ref<T>::adopt(object_);
    if (slot.generation.load(std::memory_order_relaxed) != generation_) {
      return {};
    }
    return ref;
  }

private:
  T *object_ = nullptr;
  std::uint32_t generation_ = 0;
};

/// One reference to an object of the library.
template <class Handle, cpudev_status (*release)(Handle)> class Owned {
public:
  Owned() = default;
  Owned(Owned &&other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  Owned &operator=(Owned &&other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Owned() {
    if (handle_.id != 0) {
      release(handle_);
    }
  }

  Handle get() const noexcept { return handle_; }
  operator Handle() const noexcept { return handle_; }
  /// Where a call stores the handle. Only for one that is still empty.
  Handle *out() noexcept { return &handle_; }

private:
  Handle handle_{};
};

} // namespace cpudev::opencl
