#include "api/enumerate.hpp"
#include "device/platform.hpp"
#include "info/queries.hpp"

#include <cpudev/device_info.h>
#include <cpudev/platform.h>

using namespace cpudev;
using namespace cpudev::api;
using device::Device;

namespace {

/// Programs that list every query get this status often, so it is returned without an exception.
[[gnu::cold]] cpudev_status report_unsupported(const cpudev_query &query) {
  const bool offered = (query.flags & CPUDEV_QUERY_NOT_OFFERED) == 0;
  return report(
      CPUDEV_ERROR_UNSUPPORTED_ENUMERATION,
      concat(query.name, offered ? " is not known for this device" : " has no meaning for a CPU")
          .c_str());
}

[[gnu::always_inline]] inline cpudev_status get_info(const info::QueryTable &table,
                                                     const Device &device, uint32_t id, size_t size,
                                                     void *value, size_t *size_ret) {
  const size_t position = table.find(id);
  const info::Answer answer = table.getters[position](device, device.machine());
  if (!answer.supported()) {
    return report_unsupported(table.queries[position]);
  }
  const std::span bytes = answer.bytes();
  // Most answers are one word, and copying a known size takes no call.
  if (bytes.size() == sizeof(uint32_t) && value != nullptr && size >= sizeof(uint32_t)) {
    std::memcpy(value, bytes.data(), sizeof(uint32_t));
    store(size_ret, sizeof(uint32_t));
  } else {
    deliver(bytes, size, value, size_ret);
  }
  return CPUDEV_SUCCESS;
}

cpudev_status list(const info::QueryTable &table, const cpudev_query **queries, uint32_t *count) {
  return guard([&] {
    require(queries, "queries");
    require(count, "count");
    *queries = table.queries.data();
    *count = static_cast<uint32_t>(table.queries.size());
  });
}

} // namespace

cpudev_status cpudev_platform_get_info(cpudev_platform platform, cpudev_platform_info query,
                                       size_t size, void *value, size_t *size_ret) try {
  return get_info(info::platform_queries, device::resolve_platform(platform.id), query, size, value,
                  size_ret);
} catch (...) {
  return report_exception();
}

cpudev_status cpudev_device_get_info(cpudev_device device, cpudev_device_info query, size_t size,
                                     void *value, size_t *size_ret) try {
  // The answer points into the device, so it is delivered while the device is held.
  return device::with_device(device.id, [&](const Device &held) {
    return get_info(info::device_queries, held, query, size, value, size_ret);
  });
} catch (...) {
  return report_exception();
}

cpudev_status cpudev_platform_list_queries(const cpudev_query **queries, uint32_t *count) {
  return list(info::platform_queries, queries, count);
}

cpudev_status cpudev_device_list_queries(const cpudev_query **queries, uint32_t *count) {
  return list(info::device_queries, queries, count);
}
