#include "device/platform.hpp"
#include "api/enumerate.hpp"
#include "queue/trace_file.hpp"

#include <cpudev/platform.h>

using namespace cpudev;
using namespace cpudev::api;

cpudev_status cpudev_platform_get(uint32_t capacity, cpudev_platform *platforms, uint32_t *count) {
  return guard([&] {
    if (platforms == nullptr && count == nullptr) {
      fail(CPUDEV_ERROR_INVALID_VALUE, "platforms and count are both NULL");
    }
    require_capacity(capacity, platforms, "platforms");
    if (const std::string &trace = device::start_platform().machine().settings.trace;
        !trace.empty()) {
      queue::start_trace(trace);
    }
    store(platforms, {device::platform_id});
    store(count, 1);
  });
}
