#include "program/launch.hpp"

#include "exec/call.hpp"
#include "os/scratch.hpp"
#include "os/stack.hpp"

#include <cstdio>

namespace cpudev::program {
namespace {

void print(const char *text, std::size_t size) {
  std::fwrite(text, 1, size, stdout);
  std::fflush(stdout);
}

constexpr cpudev_kernel_services services{
    .struct_size = sizeof(cpudev_kernel_services),
    .reserved = 0,
    .print = print,
    .fail = exec::give_reason,
};

} // namespace

/// What the calls of one run share.
struct Launch::Run {
  /// As worker 0 sees it, without local memory.
  cpudev_kernel_state state;
  cpudev_kernel_fn entry;
  std::uint64_t stack_size;
  std::uint32_t total_local_size;
};

Launch::Launch(const cpudev_launch &launch, UserData &&keep_alive, const exec::Team &team)
    : keep_alive_(std::move(keep_alive)), kernel_(resolve<Kernel>(launch.kernel.id)),
      geometry_(launch, *kernel_, team.threads),
      flush_to_zero_((launch.flags & CPUDEV_LAUNCH_FLUSH_TO_ZERO) != 0),
      arguments_(launch, *kernel_) {}

Outcome Launch::run(const exec::Context &context) const noexcept {
  const Kernel &kernel = *kernel_;
  const Geometry &g = geometry_;
  Run run{
      .state =
          {
              .struct_size = sizeof(cpudev_kernel_state),
              .rank = g.rank,
              .global_offset = {g.global_offset[0], g.global_offset[1], g.global_offset[2]},
              .global_size = {g.global_size[0], g.global_size[1], g.global_size[2]},
              .local_size = {g.local_size[0], g.local_size[1], g.local_size[2]},
              .group_count = {g.group_count[0], g.group_count[1], g.group_count[2]},
              .local_memory_size = arguments_.fixed_local_size(),
              .arguments = arguments_.data(),
              .local_memory = nullptr,
              .user = kernel.user.get(),
              .services = &services,
              .cancelled = context.cancelled,
              .reserved_pointer = nullptr,
              .worker_index = 0,
              .reserved = 0,
          },
      .entry = kernel.entry,
      .stack_size = kernel.stack_size,
      .total_local_size = arguments_.total_local_size(),
  };
  return exec::run(context, {
                                .fn = run_groups,
                                .user = &run,
                                .count = g.groups(),
                                .grain = 1,
                                .identity = reinterpret_cast<std::uintptr_t>(kernel.entry) *
                                                limits::group_size.most +
                                            g.items_per_group(),
                                .name = kernel.name.c_str(),
                                .flush_to_zero = flush_to_zero_,
                            });
}

std::int32_t Launch::run_groups(void *shared, std::uint64_t first, std::uint64_t end) {
  const Run &run = *static_cast<const Run *>(shared);
  const std::uint32_t worker_index = current_user_call.worker_index;
  if (worker_index == 0 && run.total_local_size == 0 && run.stack_size == 0) {
    return run.entry(&run.state, first, end);
  }
  const os::Scratch local_memory(run.total_local_size);
  cpudev_kernel_state state = run.state;
  state.worker_index = worker_index;
  state.local_memory = local_memory.data();
  if (run.stack_size == 0) {
    return run.entry(&state, first, end);
  }
  std::int32_t result = 0;
  os::call_with_stack(static_cast<std::size_t>(run.stack_size),
                      [&] { result = run.entry(&state, first, end); });
  return result;
}

} // namespace cpudev::program
