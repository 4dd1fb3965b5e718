#include "program/launch.hpp"

#include "check/checker.hpp"
#include "check/journal.hpp"
#include "os/clock.hpp"
#include "os/float_mode.hpp"
#include "os/scratch.hpp"
#include "os/stack.hpp"
#include "program/kernel_forms.hpp"
#include "scheduler/call.hpp"
#include "support/rounding.hpp"

#include <atomic>
#include <cstdio>

namespace cpudev::program {
namespace {

/// A masked access is very slow if its inactive lanes lie in a page that is not present, as those
/// of `if (i >= n) t[i - n]` would. So a call's scratch has this many bytes in use on either side.
constexpr std::size_t scratch_margin = 512;

/// UBSan's test of a function's type reads the bytes before it, which a kernel library need not
/// map.
#if __has_cpp_attribute(clang::no_sanitize)
[[clang::no_sanitize("function")]]
#endif
inline std::int32_t call_entry(cpudev_kernel_fn entry, const cpudev_kernel_state &state,
                               std::uint64_t first, std::uint64_t end) {
  return entry(&state, first, end);
}

void print(const char *text, std::size_t size) {
  std::fwrite(text, 1, size, stdout);
  std::fflush(stdout);
}

constexpr cpudev_kernel_services services{
    .struct_size = sizeof(cpudev_kernel_services),
    .reserved = 0,
    .print = print,
    .fail = scheduler::give_reason,
    .checks = nullptr,
};

/// If the kernel knows the launch's sizes, this sets `shape` too.
Geometry geometry_of(const cpudev_launch &launch, const Kernel &kernel, std::uint32_t threads,
                     ShapeRecord *&shape) {
  const KnownSizes *known =
      kernel.forms != nullptr ? kernel.forms->recall(launch, threads) : nullptr;
  if (known == nullptr) {
    return {launch, kernel, kernel, threads};
  }
  shape = known->shape;
  return known->geometry;
}

} // namespace

Launch::Launch(const cpudev_launch &launch, UserData &&keep_alive, const scheduler::Team &team,
               bool is_recorded)
    : keep_alive_(std::move(keep_alive)), kernel_(resolve<Kernel>(launch.kernel.id)),
      form_(kernel_.get()), geometry_(geometry_of(launch, *kernel_, team.threads, timed_)),
      flush_to_zero_((launch.flags & CPUDEV_LAUNCH_FLUSH_TO_ZERO) != 0),
      arguments_(launch, *kernel_) {
  if (kernel_->forms != nullptr && geometry_.groups() != 0) {
    choose_form(launch, team.threads, is_recorded);
  }
  arguments_.place_local_memory(*kernel_, *form_, launch.local_memory_size);
  if (form_->item_memory_size != 0) {
    limits::item_memory.check(form_->item_memory_for(geometry_.items_per_group()));
  }
  if (form_->vector_items > geometry_.items_per_group() && geometry_.groups() > team.threads) {
    // Idle lanes cost less than idle threads.
    grain_ = static_cast<std::uint32_t>(
        std::min(divide_up(form_->vector_items, geometry_.items_per_group()),
                 geometry_.groups() / team.threads));
  }
  is_plain_ = timed_ == nullptr && !form_->has_ordered_groups && !check::is_on();
}

inline void Launch::choose_form(const cpudev_launch &launch, std::uint32_t threads,
                                bool is_recorded) {
  const FormRequest request{
      *kernel_, geometry_, arguments_, threads, launch.local_memory_size != 0, is_recorded};
  // Until here, timed_ holds the shape that came with the geometry, if any did.
  KernelForms::Choice choice = timed_ != nullptr ? kernel_->forms->choose_again(*timed_, request)
                                                 : kernel_->forms->choose(request, &launch);
  // Only compiling tells whether groups wait for each other, which limits the sizes to choose from.
  if (choice.form->has_ordered_groups && !kernel_->has_ordered_groups) [[unlikely]] {
    geometry_ = Geometry(launch, *kernel_, Form{.has_ordered_groups = true}, threads);
    choice = kernel_->forms->choose(request);
  }
  form_ = choice.form;
  timed_ = choice.timed;
}

Outcome Launch::run_with_care(const scheduler::Context &context, const Run &run) const noexcept {
  const std::uint64_t started = timed_ != nullptr ? os::now_ns() : 0;
  Outcome outcome = check::is_on() ? run_checked(context, run) : run_on_team(context, run);
  if (timed_ != nullptr) {
    timed_->add_sample(os::now_ns() - started);
  }
  return outcome;
}

Outcome Launch::run_on_team(const scheduler::Context &context, const Run &run) const noexcept {
  return form_->has_ordered_groups ? run_in_order(context, run)
                                   : scheduler::run(context, range(run));
}

Outcome Launch::run_checked(const scheduler::Context &context, Run run) const noexcept try {
  if (geometry_.groups() == 0) {
    return {};
  }
  // Such a kernel keeps no shadows, and a pointer in memory may lead it anywhere.
  if ((form_->checks & target::check_uninit) == 0 && check::keeps_shadows()) {
    check::mark_all_written();
  }
  if (form_->checks == 0) {
    check::note_unchecked(kernel_->name);
    return run_on_team(context, run);
  }
  std::vector<check::Argument> arguments;
  for (const Parameter &parameter : kernel_->parameters) {
    arguments.push_back({parameter.name, parameter.kind, parameter.address_space,
                         arguments_.data() + parameter.offset,
                         arguments_.extent(*kernel_, arguments.size())});
  }
  check::Checker checker({kernel_->name, form_->checks, run.entry, kernel_->sub_group_size,
                          run.total_local_size, run.total_item_size, std::move(arguments)},
                         run.state);
  if (!checker.is_serial()) {
    return checker.finish(run_on_team(context, run));
  }
  run.entry = check::Checker::run_in_turn;
  scheduler::Range whole = range(run);
  whole.count = whole.grain = 1;
  whole.fn = [](void *shared, std::uint64_t, std::uint64_t) {
    const auto &counts = static_cast<const Run *>(shared)->state.group_count;
    return run_groups(shared, 0, counts[0] * counts[1] * counts[2]);
  };
  return checker.finish(scheduler::run(context, whole));
} catch (const std::exception &) {
  return Outcome::failure(CPUDEV_ERROR_OUT_OF_MEMORY, "no memory was left to check kernel '",
                          kernel_->name, '\'');
}

Launch::Run Launch::prepare(const std::uint32_t *cancelled) const noexcept {
  const Form &form = *form_;
  const Geometry &g = geometry_;
  return {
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
              .user = kernel_->user.get(),
              .services = &services,
              .cancelled = cancelled,
              .item_memory = nullptr,
              .worker_index = 0,
              .reserved = 0,
          },
      .entry = form.entry,
      .stack_size = form.stack_size,
      .total_local_size = arguments_.total_local_size(),
      .total_item_size =
          form.item_memory_size == 0
              ? 0
              : static_cast<std::uint32_t>(form.item_memory_for(g.items_per_group())),
  };
}

void Launch::run_initializer(const Form &form, void *variables) {
  constexpr std::uint32_t not_cancelled = 0;
  Run run{.state = {},
          .entry = form.entry,
          .stack_size = form.stack_size,
          .total_local_size = static_cast<std::uint32_t>(form.local_memory_size),
          .total_item_size = static_cast<std::uint32_t>(form.item_memory_for(1))};
  cpudev_kernel_state &state = run.state;
  state.struct_size = sizeof state;
  state.rank = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    state.global_size[axis] = state.local_size[axis] = state.group_count[axis] = 1;
  }
  state.local_memory_size = form.local_memory_size;
  state.user = variables;
  state.services = &services;
  state.cancelled = &not_cancelled;
  std::optional<check::Checker> checker;
  if (form.checks != 0) {
    checker.emplace(check::CheckedLaunch{target::initializer_kernel,
                                         form.checks,
                                         run.entry,
                                         0,
                                         run.total_local_size,
                                         run.total_item_size,
                                         {}},
                    state);
    run.entry = checker->is_serial() ? check::Checker::run_in_turn : run.entry;
  }
  const UserCallScope user_call;
  const os::FloatModeScope float_mode{false};
  Outcome outcome;
  scheduler::call(run_groups, &run, target::initializer_kernel.data(), 0, 1, outcome);
  if (checker) {
    outcome = checker->finish(std::move(outcome));
  }
  if (outcome.failed()) {
    fail(outcome.status(), outcome.message());
  }
}

scheduler::Range Launch::range(const Run &run) const noexcept {
  return {
      .fn = run_groups,
      .user = const_cast<Run *>(&run),
      .count = geometry_.groups(),
      .grain = grain_,
      .identity = reinterpret_cast<std::uintptr_t>(run.entry) * limits::group_size.most +
                  geometry_.items_per_group(),
      .name = kernel_->name.c_str(),
      .flush_to_zero = flush_to_zero_,
  };
}

scheduler::Range Launch::range_for_one_thread(const Run &run) const noexcept {
  scheduler::Range whole = range(run);
  if (run.needs_no_memory()) {
    whole.fn = [](void *shared, std::uint64_t first, std::uint64_t end) {
      const Run &same = *static_cast<const Run *>(shared);
      return call_entry(same.entry, same.state, first, end);
    };
  }
  return whole;
}

/// The scheduler splits the range over deques, and the first deque may have no owner yet. So a call
/// uses only the length of its chunk, and runs that many of the lowest groups that are left.
Outcome Launch::run_in_order(const scheduler::Context &context, const Run &run) const noexcept {
  struct GroupCounter {
    void *run;
    std::atomic<std::uint64_t> next_group{0};
  };
  scheduler::Range ordered = range(run);
  GroupCounter counter{ordered.user};
  ordered.user = &counter;
  ordered.fn = [](void *shared, std::uint64_t first, std::uint64_t end) {
    GroupCounter &same = *static_cast<GroupCounter *>(shared);
    const std::uint64_t lowest = same.next_group.fetch_add(end - first, std::memory_order_relaxed);
    return run_groups(same.run, lowest, lowest + (end - first));
  };
  return scheduler::run(context, ordered);
}

std::int32_t Launch::run_groups(void *shared, std::uint64_t first, std::uint64_t end) {
  const Run &run = *static_cast<const Run *>(shared);
  const std::uint32_t worker_index = current_user_call.worker_index;
  if (worker_index == 0 && run.needs_no_memory()) {
    return call_entry(run.entry, run.state, first, end);
  }
  const auto item_offset =
      static_cast<std::size_t>(round_up(run.total_local_size, CPUDEV_LOCAL_ALIGNMENT));
  const std::size_t size = item_offset + run.total_item_size;
  const os::Scratch scratch(size != 0 ? size + 2 * scratch_margin : 0);
  std::byte *memory = size != 0 ? scratch.data() + scratch_margin : nullptr;
  if (size != 0) {
    memory[-1] = memory[size + scratch_margin - 1] = std::byte{};
  }
  cpudev_kernel_state state = run.state;
  state.worker_index = worker_index;
  state.local_memory = run.total_local_size != 0 ? memory : nullptr;
  state.item_memory = run.total_item_size != 0 ? memory + item_offset : nullptr;
  if (run.stack_size == 0) {
    return call_entry(run.entry, state, first, end);
  }
  std::int32_t result = 0;
  os::call_with_stack(static_cast<std::size_t>(run.stack_size),
                      [&] { result = call_entry(run.entry, state, first, end); });
  return result;
}

} // namespace cpudev::program
