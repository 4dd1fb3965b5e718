// Handles: the names by which users hold objects. A handle's id is its kind (8 bits), its slot (24)
// and the slot's generation (32). A type with handles declares `static constexpr Kind kind`, and
// may declare `void on_last_handle() noexcept`.
//
// All of the user's references together own one Ref. So a released handle is invalid at once, even
// while work in flight keeps the object alive.
#pragma once

#include "support/ref.hpp"

namespace cpudev {

enum class Kind : std::uint8_t {
  platform = 0xc1,
  device,
  program,
  kernel,
  queue,
  event,
  graph,
  build
};

/// Throws the error that says what is wrong with `id` as a handle of the expected kind.
[[noreturn, gnu::cold]] void reject_handle(Kind expected, std::uint64_t id);

template <class T> std::uint64_t handle_id(const T &object) noexcept {
  const WeakRef<T> weak = weak_ref(object);
  return std::uint64_t{static_cast<std::uint8_t>(T::kind)} << 56 | std::uint64_t{weak.index} << 32 |
         weak.generation;
}

/// Gives the user the first reference to a new object, and returns its handle's id.
template <class T> std::uint64_t publish(Ref<T> object) noexcept {
  Pool<T>::slot_of(object.get()).handles.store(1, std::memory_order_release);
  return handle_id(*object.leak());
}

template <class T> std::uint32_t handle_count(const T &object) noexcept {
  return Pool<T>::slot_of(&object).handles.load(std::memory_order_acquire);
}

/// The object that a handle names. Throws unless the user holds a reference to it.
template <class T> Ref<T> resolve(std::uint64_t id) {
  if (id >> 56 == static_cast<std::uint8_t>(T::kind)) [[likely]] {
    const WeakRef<T> weak{static_cast<std::uint32_t>(id >> 32) & 0xffffff,
                          static_cast<std::uint32_t>(id)};
    if (Ref<T> object = Ref<T>::upgrade(weak); object && handle_count(*object) != 0) [[likely]] {
      return object;
    }
  }
  reject_handle(T::kind, id);
}

template <class T> void retain_handle(std::uint64_t id) {
  const Ref<T> object = resolve<T>(id);
  auto &handles = Pool<T>::slot_of(object.get()).handles;
  std::uint32_t count = handles.load(std::memory_order_relaxed);
  do {
    if (count == 0) {
      reject_handle(T::kind, id);
    }
    limits::Limit{UINT32_MAX, "references to one object"}.check(std::uint64_t{count} + 1);
  } while (!handles.compare_exchange_weak(count, count + 1, std::memory_order_relaxed));
}

template <class T> void release_handle(std::uint64_t id) {
  Ref<T> object = resolve<T>(id);
  auto &handles = Pool<T>::slot_of(object.get()).handles;
  std::uint32_t count = handles.load(std::memory_order_relaxed);
  do {
    if (count == 0) {
      reject_handle(T::kind, id);
    }
  } while (!handles.compare_exchange_weak(count, count - 1, std::memory_order_acq_rel));
  if (count == 1) {
    if constexpr (requires { object->on_last_handle(); }) {
      object->on_last_handle();
    }
    Ref<T>::drop(*object.leak(), 2); // this call's reference, and the user's
  }
}

} // namespace cpudev
