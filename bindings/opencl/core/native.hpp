// Owning and querying the library's objects, which the driver calls native.
#pragma once

#include "core/error.hpp"

#include <string>
#include <utility>

namespace cpudev::opencl {

/// Owns one reference to an object of the library.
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
  /// Returns where a creating call should store the handle. The object must still be empty.
  Handle *out() noexcept { return &handle_; }

private:
  Handle handle_{};
};

// These put a query to the library: `query` is its function, and `subject` the first arguments.
// An unsupported query gives zero, or an empty list.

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
