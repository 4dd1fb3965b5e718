// The query protocols of both APIs.
#pragma once

#include "error.hpp"

#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

namespace cpudev::opencl {

/// The bytes that a query gives. A value must have exactly the type that OpenCL names for it.
class Answer {
public:
  /// A list with nothing in it.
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

// These put a query to the library: `query` is its function, and `subject` the first arguments.
// A fact that the machine hides comes back as zero, or empty.

template <class T, class Query, class... Subject> T ask(Query query, Subject... subject) {
  T value{};
  const cpudev_status status = query(subject..., sizeof value, &value, nullptr);
  if (status != CPUDEV_ERROR_UNSUPPORTED_ENUMERATION) {
    check(status);
  }
  return value;
}

template <class List, class Query, class... Subject>
List ask_list(Query query, Subject... subject) {
  size_t size = 0;
  const cpudev_status status = query(subject..., 0, nullptr, &size);
  if (status != CPUDEV_ERROR_UNSUPPORTED_ENUMERATION) {
    check(status);
  }
  List list;
  list.resize(size / sizeof(typename List::value_type));
  if (size != 0) {
    check(query(subject..., size, list.data(), nullptr));
  }
  return list;
}

template <class Query, class... Subject> std::string ask_text(Query query, Subject... subject) {
  auto text = ask_list<std::string>(query, subject...);
  if (!text.empty()) {
    text.pop_back();
  }
  return text;
}

} // namespace cpudev::opencl
