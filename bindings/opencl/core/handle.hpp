// Objects as the application sees them. A type with handles declares `Handle`, and `invalid`, which
// is the error code for a bad handle.
//
// Unlike the library's handles, a handle stays valid after its last release for as long as the
// object lives, and may be retained again, since a query such as CL_QUEUE_CONTEXT can return it.
// So each of the application's references owns a Ref. If they shared one, a retain could return
// while a retain from zero on another thread had yet to take that Ref.
#pragma once

#include "core/ref.hpp"

namespace cpudev::opencl {

template <class T> typename T::Handle handle_of(const T &object) noexcept {
  return reinterpret_cast<typename T::Handle>(&IcdPool<T>::slot_of(&object));
}

template <class T> typename T::Handle handle_of(const Ref<T> &object) noexcept {
  return object ? handle_of(*object) : nullptr;
}

/// Returns null if `handle` names no live object of this type.
template <class T> T *find(typename T::Handle handle) noexcept {
  auto *slot = IcdPool<T>::find(handle);
  return slot != nullptr ? Ref<T>::borrow(*slot) : nullptr;
}

/// Gives the application the first reference to a new object.
template <class T> typename T::Handle publish(Ref<T> object) noexcept {
  IcdPool<T>::slot_of(object.get()).handles.store(1, std::memory_order_relaxed);
  return handle_of(*object.leak());
}

template <class T> cl_uint reference_count(const T &object) noexcept {
  return IcdPool<T>::slot_of(&object).handles.load();
}

template <class T> void retain(T &object) noexcept {
  share(object).leak();
  IcdPool<T>::slot_of(&object).handles.fetch_add(1, std::memory_order_relaxed);
}

/// The application must hold a reference.
template <class T> void release(T &object) noexcept {
  IcdPool<T>::slot_of(&object).handles.fetch_sub(1, std::memory_order_relaxed);
  Ref<T>::drop(object, 1);
}

} // namespace cpudev::opencl
