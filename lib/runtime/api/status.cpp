#include "api/boundary.hpp"

#include <cpudev/version.h>

#include <cstring>
#include <utility>

namespace cpudev::api {
namespace {

#define NAMED(status) {status, #status}
constexpr std::pair<cpudev_status, const char *> status_names[] = {
    NAMED(CPUDEV_SUCCESS),
    NAMED(CPUDEV_ERROR_INVALID_NULL_HANDLE),
    NAMED(CPUDEV_ERROR_INVALID_HANDLE),
    NAMED(CPUDEV_ERROR_INVALID_NULL_POINTER),
    NAMED(CPUDEV_ERROR_INVALID_ENUMERATION),
    NAMED(CPUDEV_ERROR_UNSUPPORTED_ENUMERATION),
    NAMED(CPUDEV_ERROR_INVALID_SIZE),
    NAMED(CPUDEV_ERROR_INVALID_VALUE),
    NAMED(CPUDEV_ERROR_INVALID_OPERATION),
    NAMED(CPUDEV_ERROR_INVALID_SETTING),
    NAMED(CPUDEV_ERROR_INVALID_BINARY),
    NAMED(CPUDEV_ERROR_UNSUPPORTED_TARGET),
    NAMED(CPUDEV_ERROR_UNSUPPORTED_FORMAT),
    NAMED(CPUDEV_ERROR_UNSUPPORTED_FEATURE),
    NAMED(CPUDEV_ERROR_NOT_FOUND),
    NAMED(CPUDEV_ERROR_INVALID_DEVICE_PARTITION_COUNT),
    NAMED(CPUDEV_ERROR_DEVICE_PARTITION_FAILED),
    NAMED(CPUDEV_ERROR_INVALID_RANGE),
    NAMED(CPUDEV_ERROR_INVALID_GROUP_SIZE),
    NAMED(CPUDEV_ERROR_INVALID_ARGUMENTS),
    NAMED(CPUDEV_ERROR_LIMIT_EXCEEDED),
    NAMED(CPUDEV_ERROR_OUT_OF_MEMORY),
    NAMED(CPUDEV_ERROR_SYSTEM),
    NAMED(CPUDEV_ERROR_KERNEL_FAILED),
    NAMED(CPUDEV_ERROR_DEPENDENCY_FAILED),
    NAMED(CPUDEV_ERROR_CANCELLED),
    NAMED(CPUDEV_ERROR_TIMEOUT),
    NAMED(CPUDEV_ERROR_WAIT_FORBIDDEN),
    NAMED(CPUDEV_ERROR_FORKED),
    NAMED(CPUDEV_ERROR_INTERNAL),
    NAMED(CPUDEV_ERROR_COMPILER_NOT_AVAILABLE),
    NAMED(CPUDEV_ERROR_INVALID_BUILD_OPTIONS),
    NAMED(CPUDEV_ERROR_BUILD_FAILED),
};
#undef NAMED

// A plain array needs no memory to report that memory ran out, and outlives static destructors.
constinit thread_local char last_message[2048];

} // namespace

cpudev_status report(cpudev_status status, const char *message) noexcept {
  const std::size_t length = strnlen(message, sizeof last_message - 1);
  std::memcpy(last_message, message, length);
  last_message[length] = '\0';
  return status;
}

cpudev_status report_exception() noexcept {
  try {
    throw;
  } catch (const Error &error) {
    return report(error.status(), error.what());
  } catch (const std::bad_alloc &) {
    return report(CPUDEV_ERROR_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception &error) {
    return report(CPUDEV_ERROR_INTERNAL, error.what());
  } catch (...) {
    return report(CPUDEV_ERROR_INTERNAL, "an exception of an unknown type");
  }
}

} // namespace cpudev::api

using namespace cpudev::api;

const char *cpudev_status_name(cpudev_status status) {
  for (const auto &[value, name] : status_names) {
    if (value == status) {
      return name;
    }
  }
  return "CPUDEV_UNKNOWN_STATUS";
}

const char *cpudev_error_message(void) { return last_message; }

uint32_t cpudev_version(void) { return CPUDEV_VERSION; }
