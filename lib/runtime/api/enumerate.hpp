#pragma once

#include "api/boundary.hpp"

namespace cpudev::api {

/// For calls that fill an array of handles: the array must be NULL exactly when the capacity is 0.
inline void require_capacity(std::uint32_t capacity, const void *array, const char *name) {
  if (capacity != 0 && array == nullptr) {
    fail(CPUDEV_ERROR_INVALID_NULL_POINTER, name, " is NULL, but capacity is ", capacity);
  }
  if (capacity == 0 && array != nullptr) {
    fail(CPUDEV_ERROR_INVALID_SIZE, "capacity is 0, but ", name, " is not NULL");
  }
}

/// Writes an output that the caller may leave out.
template <class T> void store(T *output, std::type_identity_t<T> value) noexcept {
  if (output != nullptr) {
    *output = value;
  }
}

} // namespace cpudev::api
