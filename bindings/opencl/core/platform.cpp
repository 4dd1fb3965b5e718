#include "core/platform.hpp"

#include "os/fork_guard.hpp"
#include "support/text.hpp"

#include <cstdio>

namespace cpudev::opencl {

Platform::Platform() {
  if (cpudev_platform_get(1, &native, nullptr) != CPUDEV_SUCCESS) {
    // The loader drops a driver that fails here, and has no way to say why.
    std::fprintf(stderr, "libcpudev: %s\n", cpudev_error_message());
    fail(CL_PLATFORM_NOT_FOUND_KHR, cpudev_error_message());
  }
  Device::Native device;
  check(cpudev_device_get(native, CPUDEV_DEVICE_TYPE_CPU, 1, device.out(), nullptr));
  root = Ref<Device>::make(std::move(device), Ref<Device>());
}

std::string Platform::version() const {
  return concat("OpenCL 3.0 ", text(CPUDEV_PLATFORM_INFO_NAME), ' ',
                text(CPUDEV_PLATFORM_INFO_VERSION));
}

Platform &the_platform() {
  // A static's initialisation holds a lock.
  const os::ForkGuard no_fork;
  static Platform &platform = *Ref<Platform>::make().leak();
  return platform;
}

} // namespace cpudev::opencl
