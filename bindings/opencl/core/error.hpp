#pragma once

#include "core/opencl.hpp"

namespace cpudev::opencl {

/// The exception that ends a call. Its reason goes to the context's callback, and stays valid until
/// the thread's next error.
struct Error {
  cl_int code;
  const char *reason;
};

[[noreturn, gnu::cold]] void fail(cl_int code, const char *reason);

inline void require(bool condition, cl_int code, const char *reason) {
  if (!condition) [[unlikely]] {
    fail(code, reason);
  }
}

/// Maps a status to the error code that it means in most calls.
cl_int error_code(cpudev_status status) noexcept;

inline void check(cpudev_status status) {
  if (status != CPUDEV_SUCCESS) [[unlikely]] {
    fail(error_code(status), cpudev_error_message());
  }
}

/// Fails with `to` if the status is `from`, and otherwise returns the status.
inline cpudev_status translate(cpudev_status status, cpudev_status from, cl_int to) {
  if (status == from) [[unlikely]] {
    fail(to, cpudev_error_message());
  }
  return status;
}

} // namespace cpudev::opencl
