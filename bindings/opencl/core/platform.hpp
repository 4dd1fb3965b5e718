#pragma once

#include "core/device.hpp"

#include <string>

namespace cpudev::opencl {

/// The driver has one platform, and never destroys it.
struct Platform {
  using Handle = cl_platform_id;
  static constexpr cl_int invalid = CL_INVALID_PLATFORM;
  static constexpr cl_version numeric_version = CL_MAKE_VERSION(3, 0, 0);

  Platform();

  std::string text(cpudev_platform_info query) const {
    return ask_text(cpudev_platform_get_info, native, query);
  }

  /// The platform and its devices report the same version.
  std::string version() const;

  cpudev_platform native{};
  Ref<Device> root;
};

Platform &the_platform();

} // namespace cpudev::opencl
