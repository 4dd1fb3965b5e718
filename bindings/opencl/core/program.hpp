#pragma once

#include "core/binary.hpp"
#include "core/context.hpp"

#include <atomic>
#include <memory>
#include <mutex>
#include <string>

#include <sys/types.h>

namespace cpudev::opencl {

/// The state of a program on one device. The devices of one build share a binary.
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

  enum class Origin : std::uint8_t { source, spirv, binary, link };

  Program(Context &context, Devices members, Origin made_from)
      : owner(share(context)), devices(std::move(members)), origin(made_from),
        builds(devices.size()) {}

  Context &context() const noexcept { return *owner; }
  bool needs_compiling() const noexcept {
    return origin == Origin::source || origin == Origin::spirv;
  }
  /// Fails if `device` is not one of the program's. The caller holds the mutex.
  Build &build_for(const Device &device);
  /// The same, but a sub-device that has no build answers with that of its nearest parent.
  const Build &build_reported_for(const Device &device);
  /// Fails if no device has an executable. The caller holds the mutex.
  const Binary &any_executable() const;

  Ref<Context> owner;
  Devices devices;
  Origin origin;
  std::string source;
  std::vector<char> spirv;

  std::mutex mutex;
  /// The module with the values of its specialization constants. Empty until one is set.
  std::vector<char> specialized_spirv;
  /// Each device has one, at its own position.
  std::vector<Build> builds;
  /// The count rises only under the mutex. While there are kernels, nothing may be built.
  std::atomic<size_t> kernel_count{0};
};

} // namespace cpudev::opencl
