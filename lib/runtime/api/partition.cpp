#include "device/partition.hpp"
#include "api/enumerate.hpp"
#include "device/platform.hpp"

#include <cpudev/partition.h>

#include <bit>

using namespace cpudev;
using namespace cpudev::api;
using device::Device;

namespace {

void require_known_kind(cpudev_native_kind kind) {
  if (kind != CPUDEV_NATIVE_HWLOC_CPUSET) {
    fail(CPUDEV_ERROR_INVALID_ENUMERATION, kind, " is not a kind of native handle");
  }
}

} // namespace

cpudev_status cpudev_device_partition(cpudev_device device, const cpudev_partition_request *request,
                                      uint32_t capacity, cpudev_device *parts, uint32_t *count) {
  return guard([&] {
    const Ref<Device> parent = resolve<Device>(device.id);
    const cpudev_partition_request &asked = read_struct(request, "request");
    require(asked.properties, "request->properties");
    require_capacity(capacity, parts, "parts");
    const device::Split split = device::plan_split(*parent, {asked.properties, asked.count});

    // Every part is made before any is handed over, so that a failure leaves nothing behind.
    std::vector<Ref<Device>> made(std::min<size_t>(capacity, split.parts.size()));
    for (size_t i = 0; i < made.size(); ++i) {
      made[i] = Ref<Device>::make(*parent, split.parts[i], split.request);
    }
    for (size_t i = 0; i < made.size(); ++i) {
      parts[i] = {publish(std::move(made[i]))};
    }
    store(count, static_cast<uint32_t>(split.parts.size()));
  });
}

cpudev_status cpudev_device_get_native_handle(cpudev_device device, cpudev_native_kind kind,
                                              uintptr_t *native) {
  return guard([&] {
    const Ref<Device> owner = resolve<Device>(device.id);
    require_known_kind(kind);
    require(native, "native");
    *native = reinterpret_cast<uintptr_t>(owner->cpuset());
  });
}

cpudev_status cpudev_device_create_with_native_handle(cpudev_platform platform,
                                                      cpudev_native_kind kind, uintptr_t native,
                                                      const cpudev_device_options *options,
                                                      cpudev_device *device) {
  return guard([&] {
    const Device &root = device::resolve_platform(platform.id);
    require_known_kind(kind);
    const auto cpuset = std::bit_cast<hwloc_const_cpuset_t>(native);
    require(cpuset, "native");
    require(device, "device");
    *device = {device::device_from_cpuset(root, cpuset, read_options(options, "options"))};
  });
}
