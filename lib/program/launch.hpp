#pragma once

#include "exec/range.hpp"
#include "program/launch_arguments.hpp"
#include "program/launch_geometry.hpp"

namespace cpudev::program {

/// A kernel with all that it needs to run, checked once and then run any number of times.
class Launch {
public:
  Launch(const cpudev_launch &launch, UserData &&keep_alive, const exec::Team &team);

  Outcome run(const exec::Context &context) const noexcept;

private:
  struct Run;

  static std::int32_t run_groups(void *run, std::uint64_t first, std::uint64_t end);

  UserData keep_alive_;
  Ref<Kernel> kernel_;
  Geometry geometry_;
  bool flush_to_zero_;
  Arguments arguments_;
};

} // namespace cpudev::program
