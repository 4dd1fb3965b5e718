#pragma once

#include "support/pool.hpp"

#include <new>

namespace cpudev {

/// Names an object without keeping it alive. Generation 0 is never used, so zero names nothing.
template <class T> struct WeakRef {
  std::uint32_t index = 0;
  std::uint32_t generation = 0;

  friend bool operator==(WeakRef, WeakRef) = default;
};

/// A counted reference to an object in its type's Pool. Use it rather than std::shared_ptr, whose
/// count a client's ThreadSanitizer cannot see.
template <class T> class Ref {
public:
  Ref() = default;
  Ref(const Ref &other) noexcept : object_(other.object_) {
    if (object_ != nullptr) {
      Pool<T>::slot_of(object_).life.fetch_add(1, std::memory_order_relaxed);
    }
  }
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
    T *object = nullptr;
    try {
      object = new (slot.storage) T(std::forward<Arguments>(arguments)...);
    } catch (...) {
      Pool<T>::give_back(slot);
      throw;
    }
    const std::uint64_t life = slot.life.load(std::memory_order_relaxed);
    slot.life.store(life + one_generation + 1, std::memory_order_release);
    return adopt(object);
  }

  /// A new reference to an object that the caller knows to be alive.
  static Ref share(T &object) noexcept {
    Pool<T>::slot_of(&object).life.fetch_add(1, std::memory_order_relaxed);
    return adopt(&object);
  }

  /// Empty if the object is gone, or never was.
  static Ref upgrade(WeakRef<T> weak) noexcept {
    auto *slot = Pool<T>::find(weak.index);
    if (slot == nullptr) {
      return {};
    }
    std::uint64_t life = slot->life.load(std::memory_order_acquire);
    do {
      if (life >> 32 != weak.generation || static_cast<std::uint32_t>(life) == 0) {
        // A caller may take "gone" to mean that the object's work is done.
        tsan::acquire(&slot->life);
        return {};
      }
    } while (!slot->life.compare_exchange_weak(life, life + 1, std::memory_order_acquire));
    return adopt(std::launder(reinterpret_cast<T *>(slot->storage)));
  }

  /// leak() gives up the reference without dropping it; adopt() or drop() takes it back.
  T *leak() noexcept { return std::exchange(object_, nullptr); }

  static Ref adopt(T *object) noexcept {
    Ref ref;
    ref.object_ = object;
    return ref;
  }

  static void drop(T &object, std::uint32_t count) noexcept {
    auto &slot = Pool<T>::slot_of(&object);
    tsan::release(&slot.life);
    const std::uint64_t life = slot.life.fetch_sub(count, std::memory_order_acq_rel);
    if (static_cast<std::uint32_t>(life) == count) {
      destroy(object, life);
    }
  }

  /// The references to an object at about this moment.
  static std::uint32_t count(const T &object) noexcept {
    return static_cast<std::uint32_t>(
        Pool<T>::slot_of(&object).life.load(std::memory_order_relaxed));
  }

  T *get() const noexcept { return object_; }
  T &operator*() const noexcept { return *object_; }
  T *operator->() const noexcept { return object_; }
  explicit operator bool() const noexcept { return object_ != nullptr; }
  bool operator==(const Ref &) const = default;

private:
  static constexpr std::uint64_t one_generation = std::uint64_t{1} << 32;

  [[gnu::noinline]] static void destroy(T &object, std::uint64_t life) noexcept {
    auto &slot = Pool<T>::slot_of(&object);
    tsan::acquire(&slot.life);
    object.~T();
    // A slot that has used up its generations retires, so that no old handle comes back to life.
    if (life >> 32 != UINT32_MAX) {
      Pool<T>::give_back(slot);
    }
  }

  T *object_ = nullptr;
};

template <class T> WeakRef<T> weak_ref(const T &object) noexcept {
  const auto &slot = Pool<T>::slot_of(&object);
  return {slot.index, static_cast<std::uint32_t>(slot.life.load(std::memory_order_relaxed) >> 32)};
}

} // namespace cpudev
