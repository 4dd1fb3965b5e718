#pragma once

#include "device.hpp"

#include <string>

namespace cpudev::opencl {

inline constexpr cl_version opencl_version = CL_MAKE_VERSION(3, 0, 0);

/// There is one, and it is never destroyed.
struct Platform {
  using Handle = cl_platform_id;
  static constexpr cl_int invalid = CL_INVALID_PLATFORM;

  Platform();

  /// The root device, if it is of `type`.
  Device &device_of_type(cl_device_type type) const;
  /// As both the platform and its devices give it.
  std::string version() const;

  cpudev_platform native{};
  Ref<Device> root;
};

Platform &the_platform();

/// Each of the names in `names`, which has spaces between them, with one version.
std::vector<cl_name_version> with_version(std::string_view names, cl_version version);

} // namespace cpudev::opencl
