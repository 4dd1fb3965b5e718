// The protocol of OpenCL's clGet*Info calls.
#pragma once

#include "core/handle.hpp"

#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

namespace cpudev::opencl {

/// The bytes that a query gives. A value must have exactly the type that OpenCL names for it.
class Answer {
public:
  /// Makes an empty list.
  Answer() = default;
  Answer(const char *text) : bytes_(text, std::strlen(text) + 1) {}
  Answer(const std::string &text) : bytes_(text.c_str(), text.size() + 1) {}
  Answer(bool truth) : Answer(cl_bool{truth}) {}

  template <class T>
    requires std::is_trivially_copyable_v<T>
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle is a pointer, and is itself the answer
  Answer(const T &value) : bytes_(reinterpret_cast<const char *>(&value), sizeof(T)) {}

  template <class T>
  Answer(const std::vector<T> &list)
      : bytes_(reinterpret_cast<const char *>(list.data()),
               reinterpret_cast<const char *>(list.data() + list.size())) {}

  void deliver(size_t size, void *value, size_t *size_ret) const {
    if (value != nullptr) {
      require(size >= bytes_.size(), CL_INVALID_VALUE, "param_value_size is too small");
      std::memcpy(value, bytes_.data(), bytes_.size());
    }
    if (size_ret != nullptr) {
      *size_ret = bytes_.size();
    }
  }

private:
  std::string bytes_;
};

[[noreturn]] inline void unknown_query() {
  fail(CL_INVALID_VALUE, "param_name is not a query of this call");
}

template <class T> std::vector<typename T::Handle> handles_of(const std::vector<Ref<T>> &objects) {
  std::vector<typename T::Handle> handles;
  handles.reserve(objects.size());
  for (const Ref<T> &object : objects) {
    handles.push_back(handle_of(object));
  }
  return handles;
}

} // namespace cpudev::opencl
