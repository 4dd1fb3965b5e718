#pragma once

#include "opencl.hpp"

namespace cpudev::opencl {

/// Ends a call. The reason goes to the context's callback, and lasts until the thread's next error.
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

/// The error for a status that means the same whichever call gave it.
cl_int error_code(cpudev_status status) noexcept;

inline void check(cpudev_status status) {
  if (status != CPUDEV_SUCCESS) [[unlikely]] {
    fail(error_code(status), cpudev_error_message());
  }
}

/// Gives one status a meaning of its own, and passes the others on.
inline cpudev_status translate(cpudev_status status, cpudev_status from, cl_int to) {
  if (status == from) [[unlikely]] {
    fail(to, cpudev_error_message());
  }
  return status;
}

} // namespace cpudev::opencl
