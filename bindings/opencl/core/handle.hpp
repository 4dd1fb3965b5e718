// Objects as the application sees them. A type with handles declares `Handle`, and `invalid`: the
// error for a bad one. A handle is good while its object lives, even after the application's last
// release, since a query can lend it out again.
#pragma once

#include "ref.hpp"

#include <vector>

namespace cpudev::opencl {

inline constexpr std::uint64_t application_reference = std::uint64_t{1} << 32;

template <class T> typename T::Handle handle_of(const T &object) noexcept {
  return reinterpret_cast<typename T::Handle>(&Pool<T>::slot_of(object));
}

template <class T> typename T::Handle handle_of(const Ref<T> &object) noexcept {
  return object ? handle_of(*object) : nullptr;
}

template <class T> std::vector<typename T::Handle> handles_of(const std::vector<Ref<T>> &objects) {
  std::vector<typename T::Handle> handles;
  handles.reserve(objects.size());
  for (const Ref<T> &object : objects) {
    handles.push_back(handle_of(object));
  }
  return handles;
}

/// Null if `handle` names no live object of this type.
template <class T> T *find(typename T::Handle handle) noexcept {
  auto *slot = Pool<T>::find(handle);
  return slot != nullptr && slot->references.load(std::memory_order_acquire) != 0 ? &slot->object()
                                                                                  : nullptr;
}

template <class T> T &resolve(typename T::Handle handle, cl_int error = T::invalid) {
  T *object = find<T>(handle);
  require(object != nullptr, error, "a handle is null, released, or of another kind or driver");
  return *object;
}

/// Turns a reference of the driver's into one of the application's.
template <class T> typename T::Handle publish(Ref<T> object) noexcept {
  Pool<T>::slot_of(*object).references.fetch_add(application_reference - 1,
                                                 std::memory_order_relaxed);
  return handle_of(*object.leak());
}

template <class T> cl_uint reference_count(const T &object) noexcept {
  return static_cast<cl_uint>(Pool<T>::slot_of(object).references.load() / application_reference);
}

template <class T> void retain(T &object) {
  require(reference_count(object) < CL_INT_MAX, CL_OUT_OF_RESOURCES,
          "the object has too many references");
  Pool<T>::slot_of(object).references.fetch_add(application_reference, std::memory_order_relaxed);
}

template <class T> void release(T &object) {
  require(reference_count(object) != 0, T::invalid, "the object was released once too often");
  drop(object, application_reference);
}

} // namespace cpudev::opencl
