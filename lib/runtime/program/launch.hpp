#pragma once

#include "program/launch_arguments.hpp"
#include "program/launch_geometry.hpp"
#include "scheduler/range.hpp"

namespace cpudev::program {

/// A kernel with all that it needs to run, checked once and then run any number of times.
class Launch {
public:
  Launch(const cpudev_launch &launch, UserData &&keep_alive, const scheduler::Team &team);

  Outcome run(const scheduler::Context &context) const noexcept {
    const Run shared = prepare(context.cancelled);
    return kernel_->has_ordered_groups ? run_in_order(context, shared)
                                       : scheduler::run(context, range(shared));
  }

  /// What the calls of one run share. It points into the launch.
  struct Run {
    /// The state as worker 0 sees it, without local or item memory.
    cpudev_kernel_state state;
    cpudev_kernel_fn entry;
    std::uint64_t stack_size;
    std::uint32_t total_local_size;
    std::uint32_t total_item_size;

    bool needs_no_memory() const noexcept {
      return total_local_size == 0 && total_item_size == 0 && stack_size == 0;
    }
  };

  Run prepare(const std::uint32_t *cancelled) const noexcept;
  /// The loop over the launch's groups. It points to `run`.
  scheduler::Range range(const Run &run) const noexcept;

  /// The same, for a caller that runs it whole as worker 0.
  scheduler::Range range_for_one_thread(const Run &run) const noexcept;

  const Kernel &kernel() const noexcept { return *kernel_; }
  /// Moves the kernel out of a launch that will not run again.
  Ref<Kernel> take_kernel() noexcept { return std::move(kernel_); }

private:
  Outcome run_in_order(const scheduler::Context &context, const Run &run) const noexcept;
  static std::int32_t run_groups(void *run, std::uint64_t first, std::uint64_t end);

  UserData keep_alive_;
  Ref<Kernel> kernel_;
  Geometry geometry_;
  bool flush_to_zero_;
  Arguments arguments_;
};

} // namespace cpudev::program
