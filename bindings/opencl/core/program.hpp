#pragma once

#include "binary.hpp"
#include "context.hpp"

#include <unistd.h>

namespace cpudev::opencl {

/// The state of a program on one device. Devices that were built for together share a binary.
struct Build {
  cl_build_status status = CL_BUILD_NONE;
  /// The process that began the build. In a forked child, one in progress will never end.
  pid_t builder = 0;
  std::string options;
  std::string log;
  std::shared_ptr<const Binary> binary;

  bool has_executable() const noexcept { return binary && binary->is_executable(); }
};

struct Program {
  using Handle = cl_program;
  static constexpr cl_int invalid = CL_INVALID_PROGRAM;

  enum class Origin : std::uint8_t { source, binary, link };

  Program(Context &context, Devices members, Origin made_from)
      : owner(context), devices(std::move(members)), origin(made_from), builds(devices.size()) {}

  Context &context() const noexcept { return *owner; }
  /// Fails if `device` is not one of the program's. Hold the mutex.
  Build &build_for(const Device &device);
  /// Fails if there is none. Hold the mutex.
  const Binary &any_executable() const;

  Ref<Context> owner;
  Devices devices;
  Origin origin;
  std::string source;

  std::mutex mutex;
  /// One for each device.
  std::vector<Build> builds;
  /// Rises only under the mutex. While there are kernels, nothing may be built.
  std::atomic<size_t> kernel_count{0};
};

} // namespace cpudev::opencl
