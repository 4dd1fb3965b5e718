// Checking the handles that a call is given.
#pragma once

#include "core/destructors.hpp"
#include "core/handle.hpp"

namespace cpudev::opencl {

/// Returns the object that a handle names, without taking a reference. Fails if there is none.
template <class T> T &resolve(typename T::Handle handle, cl_int error = T::invalid) {
  T *object = find<T>(handle);
  require(object != nullptr, error, "a handle is null, released, or of another kind or driver");
  return *object;
}

/// Checks that two objects of a call belong together.
template <class One, class Other> void require_same_context(One &one, Other &other) {
  require(&one.context() == &other.context(), CL_INVALID_CONTEXT,
          "the objects belong to different contexts");
}

template <class T> void retain_object(T &object) {
  require(reference_count(object) < CL_INT_MAX, CL_OUT_OF_RESOURCES,
          "the object has too many references");
  retain(object);
}

template <class T> void release_object(T &object) {
  require(reference_count(object) != 0, T::invalid, "the object was released once too often");
  release(object);
}

/// The clSet*DestructorCallback call for objects of type `T`.
template <class T>
void add_destructor(T &object, typename Destructors<typename T::Handle>::Function function,
                    void *user) {
  require(function != nullptr, CL_INVALID_VALUE, "pfn_notify is NULL");
  object.destructors.add(function, user);
}

} // namespace cpudev::opencl
