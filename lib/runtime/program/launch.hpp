#pragma once

#include "program/launch_arguments.hpp"
#include "program/launch_geometry.hpp"
#include "scheduler/range.hpp"

namespace cpudev::program {

class ShapeRecord;

/// A kernel with all that it needs to run, checked once and then run any number of times.
class Launch {
public:
  /// May compile a form of the kernel. `is_recorded` tells that the launch is for a graph.
  Launch(const cpudev_launch &launch, UserData &&keep_alive, const scheduler::Team &team,
         bool is_recorded = false);

  Outcome run(const scheduler::Context &context) const noexcept {
    const Run shared = prepare(context.cancelled);
    if (is_plain_) [[likely]] {
      return scheduler::run(context, range(shared));
    }
    return run_with_care(context, shared);
  }

  /// Runs one work-item of a kernel without parameters, on this thread. Throws if it fails.
  static void run_initializer(const Form &form, void *variables);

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
  void choose_form(const cpudev_launch &launch, std::uint32_t threads, bool is_recorded);
  Outcome run_with_care(const scheduler::Context &context, const Run &run) const noexcept;
  Outcome run_on_team(const scheduler::Context &context, const Run &run) const noexcept;
  Outcome run_checked(const scheduler::Context &context, Run run) const noexcept;
  Outcome run_in_order(const scheduler::Context &context, const Run &run) const noexcept;
  static std::int32_t run_groups(void *run, std::uint64_t first, std::uint64_t end);

  UserData keep_alive_;
  Ref<Kernel> kernel_;
  const Form *form_;
  /// If it is not null, it gets the time that the launch takes.
  ShapeRecord *timed_ = nullptr;
  Geometry geometry_;
  /// Calls start at multiples of this many groups.
  std::uint32_t grain_ = 1;
  bool flush_to_zero_;
  /// The launch is not timed, its groups may start in any order, and checked mode is off.
  bool is_plain_ = true;
  Arguments arguments_;
};

} // namespace cpudev::program
