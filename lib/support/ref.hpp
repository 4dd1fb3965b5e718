#pragma once

#include "support/pool.hpp"
#include "support/tsan.hpp"

#include <new>

namespace cpudev {

/// Names an object without keeping it alive. Generation 0 is never used, so zero names nothing.
template <class T> struct WeakRef {
  std::uint32_t index = 0;
  std::uint32_t generation = 0;

  friend bool operator==(WeakRef, WeakRef) = default;
};

/// A counted reference to an object in its type's pool. Use it rather than std::shared_ptr, whose
/// count a client's ThreadSanitizer cannot see.
///
/// `Slots<T>` is the pool: it has take(), give_back() and slot_of(), and its slots have `life` and
/// `storage`. A type may declare `bool defer_destruction(void (*destroy)(void *) noexcept)`, and
/// return true if it will call `destroy(this)` later.
template <class T, template <class> class Slots = Pool> class Ref {
public:
  Ref() = default;
  Ref(const Ref &other) noexcept : object_(other.object_) {
    if (object_ != nullptr) {
      Slots<T>::slot_of(object_).life.fetch_add(1, std::memory_order_relaxed);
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
    auto &slot = Slots<T>::take();
    T *object = nullptr;
    try {
      object = new (slot.storage) T(std::forward<Arguments>(arguments)...);
    } catch (...) {
      Slots<T>::give_back(slot);
      throw;
    }
    const std::uint64_t life = slot.life.load(std::memory_order_relaxed);
    slot.life.store(life + one_generation + 1, std::memory_order_release);
    return adopt(object);
  }

  /// Takes a new reference to an object that the caller knows to be alive.
  static Ref share(T &object) noexcept {
    Slots<T>::slot_of(&object).life.fetch_add(1, std::memory_order_relaxed);
    return adopt(&object);
  }

  /// Returns an empty reference if the object is gone, or never existed.
  static Ref upgrade(WeakRef<T> weak) noexcept {
    auto *slot = Slots<T>::find(weak.index);
    return slot != nullptr ? upgrade(*slot, weak.generation) : Ref();
  }

  /// Returns an empty reference unless the slot holds a live object of that generation.
  template <class Slot> static Ref upgrade(Slot &slot, std::uint32_t generation) noexcept {
    std::uint64_t life = slot.life.load(std::memory_order_acquire);
    do {
      if (life >> 32 != generation || static_cast<std::uint32_t>(life) == 0) {
        // A caller may take "gone" to mean that the object's work is done.
        tsan::acquire(&slot.life);
        return {};
      }
    } while (!slot.life.compare_exchange_weak(life, life + 1, std::memory_order_acquire));
    return adopt(std::launder(reinterpret_cast<T *>(slot.storage)));
  }

  /// Returns the slot's object without taking a reference, or null if the slot is free.
  template <class Slot> static T *borrow(Slot &slot) noexcept {
    return static_cast<std::uint32_t>(slot.life.load(std::memory_order_acquire)) != 0
               ? std::launder(reinterpret_cast<T *>(slot.storage))
               : nullptr;
  }

  /// leak() gives up the reference without dropping it; adopt() or drop() takes it back.
  T *leak() noexcept { return std::exchange(object_, nullptr); }

  static Ref adopt(T *object) noexcept {
    Ref ref;
    ref.object_ = object;
    return ref;
  }

  static void drop(T &object, std::uint32_t count) noexcept {
    auto &slot = Slots<T>::slot_of(&object);
    tsan::release(&slot.life);
    const std::uint64_t life = slot.life.fetch_sub(count, std::memory_order_acq_rel);
    if (static_cast<std::uint32_t>(life) == count) {
      destroy(object);
    }
  }

  /// Returns the number of references to an object at about this moment.
  static std::uint32_t count(const T &object) noexcept {
    return static_cast<std::uint32_t>(
        Slots<T>::slot_of(&object).life.load(std::memory_order_relaxed));
  }

  /// Returns how many objects the slot of this one has held, itself included.
  static std::uint32_t generation(const T &object) noexcept {
    return static_cast<std::uint32_t>(
        Slots<T>::slot_of(&object).life.load(std::memory_order_relaxed) >> 32);
  }

  T *get() const noexcept { return object_; }
  T &operator*() const noexcept { return *object_; }
  T *operator->() const noexcept { return object_; }
  explicit operator bool() const noexcept { return object_ != nullptr; }
  bool operator==(const Ref &) const = default;

private:
  static constexpr std::uint64_t one_generation = std::uint64_t{1} << 32;

  [[gnu::noinline]] static void destroy(T &object) noexcept {
    tsan::acquire(&Slots<T>::slot_of(&object).life);
    if constexpr (requires { &T::defer_destruction; }) {
      if (object.defer_destruction([](void *self) noexcept { reclaim(*static_cast<T *>(self)); })) {
        return;
      }
    }
    reclaim(object);
  }

  static void reclaim(T &object) noexcept {
    auto &slot = Slots<T>::slot_of(&object);
    // A slot that has used up its generations retires, so that no old handle comes back to life.
    const bool retires = generation(object) == UINT32_MAX;
    object.~T();
    if (!retires) {
      Slots<T>::give_back(slot);
    }
  }

  T *object_ = nullptr;
};

template <class T> WeakRef<T> weak_ref(const T &object) noexcept {
  return {Pool<T>::slot_of(&object).index, Ref<T>::generation(object)};
}

} // namespace cpudev
