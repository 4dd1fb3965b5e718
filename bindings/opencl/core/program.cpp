#include "core/program.hpp"

#include <algorithm>

#include <unistd.h>

namespace cpudev::opencl {

Build &Program::build_for(const Device &device) {
  const auto found = std::ranges::find(devices, &device, &Ref<Device>::get);
  require(found != devices.end(), CL_INVALID_DEVICE, "the device is not one of the program's");
  Build &build = builds[found - devices.begin()];
  if (build.status == CL_BUILD_IN_PROGRESS && build.builder != getpid()) {
    build.status = CL_BUILD_NONE;
  }
  return build;
}

const Build &Program::build_reported_for(const Device &device) {
  const Build &own = build_for(device);
  for (const Device *next = &device; next != nullptr; next = next->parent.get()) {
    if (contains(devices, *next)) {
      if (const Build &build = build_for(*next); build.status != CL_BUILD_NONE || build.binary) {
        return build;
      }
    }
  }
  return own;
}

const Binary &Program::any_executable() const {
  for (const Build &build : builds) {
    if (build.has_executable()) {
      return *build.binary;
    }
  }
  fail(CL_INVALID_PROGRAM_EXECUTABLE, "the program has no executable");
}

} // namespace cpudev::opencl
