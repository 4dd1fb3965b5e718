#include "api/enumerate.hpp"
#include "device/platform.hpp"
#include "os/clock.hpp"

#include <cpudev/device.h>

using namespace cpudev;
using namespace cpudev::api;
using device::Device;

cpudev_status cpudev_device_get(cpudev_platform platform, cpudev_device_type type,
                                uint32_t capacity, cpudev_device *devices, uint32_t *count) {
  return guard([&] {
    const Device &root = device::resolve_platform(platform.id);
    if (type < CPUDEV_DEVICE_TYPE_DEFAULT || type > CPUDEV_DEVICE_TYPE_VPU) {
      fail(CPUDEV_ERROR_INVALID_ENUMERATION, type, " is not a device type");
    }
    require_capacity(capacity, devices, "devices");
    const bool found = type <= CPUDEV_DEVICE_TYPE_CPU;
    if (found) {
      store(devices, {handle_id(root)});
    }
    store(count, found ? 1 : 0);
  });
}

cpudev_status cpudev_device_retain(cpudev_device device) {
  return guard([&] {
    if (device::find_root(device.id) == nullptr) {
      retain_handle<Device>(device.id);
    }
  });
}

cpudev_status cpudev_device_release(cpudev_device device) {
  return guard([&] {
    if (device::find_root(device.id) == nullptr) {
      release_handle<Device>(device.id);
    }
  });
}

cpudev_status cpudev_device_create_capped(cpudev_device device,
                                          const cpudev_device_options *options,
                                          cpudev_device *capped) {
  return guard([&] {
    const Ref<Device> parent = resolve<Device>(device.id);
    require(capped, "capped");
    *capped = {publish(Ref<Device>::make(*parent, read_options(options, "options")))};
  });
}

cpudev_status cpudev_device_get_timestamps(cpudev_device device, uint64_t *device_ns,
                                           uint64_t *host_ns) {
  return guard([&] {
    device::with_device(device.id, [](const Device &) {});
    const uint64_t now = os::now_ns();
    store(device_ns, now);
    store(host_ns, now);
  });
}
