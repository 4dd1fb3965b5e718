// Work grows with the number of workers, so a launch that scaled perfectly would take the same time
// on any number.
#include "scenarios.hpp"

#include "scheduler/helpers.hpp"
#include "scheduler/own_threads.hpp"
#include "scheduler/range.hpp"
#include "scheduler/reduction.hpp"
#include "scheduler/watchdog.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <deque>

namespace simulation {
namespace {

using namespace cpudev;
using namespace cpudev::scheduler;

constexpr std::uint64_t us = 1000;

void require(bool condition, const char *fault) {
  if (!condition) {
    std::fprintf(stderr, "%s\n", fault);
    std::abort();
  }
}

/// The sum of this over the items that ran shows any that were missed or repeated.
std::uint64_t checksum(std::uint64_t begin, std::uint64_t end) {
  return end * end * end - begin * begin * begin;
}

/// Adds to a count of the test's own, unseen by the machine.
[[gnu::noinline]] __attribute__((no_sanitize("thread"))) void tally(std::uint64_t &count,
                                                                    std::uint64_t more) {
  count += more;
}

Team team_of(std::uint32_t threads) {
  Team team;
  team.threads = threads;
  return team;
}

struct Loop {
  std::uint64_t count;
  /// The time of all items before this one.
  std::uint64_t (*time_before)(const Loop &, std::uint64_t item);
  std::uint64_t item_ns;
  /// A kernel's launch is a loop over work-groups, with a grain of 1.
  std::uint64_t grain = 0;
  std::uint64_t identity = 1;
  std::uint64_t failing_item = UINT64_MAX;
  std::uint64_t cancelling_item = UINT64_MAX;
  /// This item runs a loop of its own.
  std::uint64_t nesting_item = UINT64_MAX;
  std::uint32_t cancelled = 0;
  std::uint64_t sum = 0;
  std::uint64_t running = 0;

  void run(const Context &context) {
    const auto body = [](void *self, std::uint64_t begin, std::uint64_t end) {
      Loop &loop = *static_cast<Loop *>(self);
      tally(loop.running, 1);
      compute(roughly(loop.time_before(loop, end) - loop.time_before(loop, begin)));
      const auto has = [&](std::uint64_t item) { return begin <= item && item < end; };
      if (has(loop.cancelling_item)) {
        loop.cancelled = 1;
      }
      if (has(loop.nesting_item)) {
        Loop{loop.count, loop.time_before, loop.item_ns}.run(thread_budget());
      }
      tally(loop.sum, checksum(begin, end));
      tally(loop.running, UINT64_MAX);
      return has(loop.failing_item) ? 1 : 0;
    };
    const Outcome outcome = scheduler::run(context, {body, this, count, grain, identity});
    require(running == 0, "a loop returned while its body was running");
    require(outcome.failed() == (failing_item < count) || outcome.status() == CPUDEV_ERROR_SYSTEM,
            "a loop has the wrong outcome");
    require(outcome.failed() || is_set(context.cancelled) || sum == checksum(0, count),
            "a loop missed or repeated items");
  }

  void run(std::uint32_t workers) {
    Placement placement;
    run({team_of(workers), placement});
  }
};

std::uint64_t even(const Loop &loop, std::uint64_t item) { return item * loop.item_ns; }

std::uint64_t rising(const Loop &loop, std::uint64_t item) {
  return item * item * loop.item_ns / loop.count;
}

/// All of the time lies in a sixteenth of the items.
std::uint64_t clustered(const Loop &loop, std::uint64_t item) {
  const std::uint64_t first = loop.count / 2;
  return (std::clamp(item, first, first + loop.count / 16) - first) * 16 * loop.item_ns;
}

Loop even_loop(std::uint64_t workers) { return {workers * 1000, even, 20}; }
Loop long_loop(std::uint64_t workers) { return {workers * 1000, even, 500}; }

/// A queue's command, as the scheduler sees it.
struct Command : Task {
  Command(const Loop &work, std::uint32_t team_size)
      : Task([](Task &task, Placement &placement) noexcept {
          static_cast<Command &>(task).execute(placement);
          return default_spin_us * 1000;
        }),
        loop(work), workers(team_size) {
    source = this;
  }

  void execute(Placement &placement) {
    loop.run({team_of(workers), placement, &never_cancelled, &completion});
    completion.signal();
  }

  /// As a waiter does: runs the command, or helps with it.
  void wait() {
    Placement placement;
    if (claim(*this)) {
      execute(placement);
    }
    while (!completion.is_signalled()) {
      if (!help_with(completion, placement)) {
        compute(3 * us);
      }
    }
  }

  void watch() {
    while (!completion.is_signalled()) {
      os::relax();
    }
  }

  Loop loop;
  std::uint32_t workers;
  CompletionSignal completion;
};

void submit_and_wait(const Loop &loop, std::uint32_t workers) {
  Command command(loop, workers);
  post(command);
  command.wait();
}

void submit_and_watch(const Loop &loop, std::uint32_t workers) {
  Command command(loop, workers);
  post(command);
  command.watch();
}

/// A sum of checksums in 1,024 blocks, whatever the number of workers.
template <bool IsScan> void sum_blocks(std::uint32_t workers) {
  const auto accumulate = [](void *, std::uint64_t begin, std::uint64_t end, void *sum) {
    compute(roughly((end - begin) / 16));
    *static_cast<std::uint64_t *>(sum) += checksum(begin, end);
    return 0;
  };
  const auto emit = [](void *, std::uint64_t begin, std::uint64_t end, void *prefix) {
    compute(roughly((end - begin) / 16));
    return *static_cast<std::uint64_t *>(prefix) == checksum(0, begin) ? 0 : 1;
  };
  const auto combine = [](void *, void *left, void *right) {
    *static_cast<std::uint64_t *>(left) += *static_cast<std::uint64_t *>(right);
    return 0;
  };
  std::uint64_t sum = 0;
  const cpudev_reduction operations{sizeof operations, sizeof sum, accumulate,
                                    combine,           nullptr,    nullptr};
  const Reduction reduction{operations, nullptr, std::uint64_t{workers} << 19, 0};
  const Team team = team_of(workers);
  Placement placement;
  const Outcome outcome = IsScan ? scan({team, placement}, reduction, emit, &sum)
                                 : reduce({team, placement}, reduction, &sum);
  require(!outcome.failed() && sum == checksum(0, reduction.count), "a sum is wrong");
}

void run_even_loop(std::uint32_t workers) { even_loop(workers).run(workers); }
void run_long_loop(std::uint32_t workers) { long_loop(workers).run(workers); }
void let_helpers_leave(std::uint32_t) { compute(1000 * us); }

/// Sends the helpers that stay into a poll sleep.
void run_tiny_commands(std::uint32_t workers) {
  for (int i = 0; i < 30; ++i) {
    submit_and_wait({1, even, 5 * us}, workers);
  }
}

std::uint64_t growing_loops = 1;

/// Teaches the scheduler that a new loop is short.
void run_growing_loop_quickly(std::uint32_t workers) {
  const auto brief = [](const Loop &loop, std::uint64_t item) {
    return item * 9 * us / loop.count;
  };
  ++growing_loops;
  for (int i = 0; i < 4; ++i) {
    Loop{workers * 1000UL, brief, 0, 0, growing_loops}.run(workers);
  }
}

void run_growing_loop(std::uint32_t workers) {
  Loop loop = long_loop(workers);
  loop.identity = growing_loops;
  loop.run(workers);
}

constexpr Scenario table[] = {
    {"Even loop", false, run_even_loop},
    {"Even kernel", false, [](std::uint32_t n) { Loop{n * 16UL, even, 5 * us, 1}.run(n); }},
    {"Four items", false, [](std::uint32_t n) { Loop{4, even, 10 * us, 1}.run(n); }, run_even_loop},
    {"Items for half", false, [](std::uint32_t n) { Loop{n / 2, even, 20 * us, 1}.run(n); },
     run_even_loop},
    {"Reduction", false, sum_blocks<false>},
    {"Scan", false, sum_blocks<true>},
    {"Command, waited for", false, [](std::uint32_t n) { submit_and_wait(even_loop(n), n); }},
    {"Command, left to helpers", false, [](std::uint32_t n) { submit_and_watch(even_loop(n), n); }},
    {"Rising loop", true, [](std::uint32_t n) { Loop{n * 1000UL, rising, 100}.run(n); }},
    {"Clustered kernel", true, [](std::uint32_t n) { Loop{n * 256UL, clustered, 400, 1}.run(n); }},
    {"Sleeping workers", true, run_long_loop, nullptr, let_helpers_leave},
    {"Command after tiny ones", true, [](std::uint32_t n) { submit_and_wait(long_loop(n), n); },
     run_tiny_commands},
    {"Loop that grew", true, run_growing_loop, run_growing_loop_quickly},
};

void start_scheduler(std::uint32_t workers) {
  own_threads::configure(0);
  reset_helpers(workers, workers - 1);
  own_threads::reset(workers - 1);
  watchdog::reset(true);
}

Figures launch_repeatedly(const Scenario &scenario, std::uint32_t workers) {
  constexpr std::uint64_t warm_ups = 2;
  constexpr std::uint64_t launches = 3;
  // Starts every thread, and has them all end together.
  Loop{workers * 16UL, even, 40 * us, 1}.run(workers);

  Figures mean{};
  for (std::uint64_t launch = 0; launch < warm_ups + launches; ++launch) {
    if (scenario.before != nullptr) {
      scenario.before(workers);
    }
    take_counts();
    const std::uint64_t started = now_ns();
    scenario.launch(workers);
    const std::uint64_t ns = now_ns() - started;
    if (scenario.after != nullptr) {
      scenario.after(workers);
    }
    const Counts counts = take_counts();
    const auto add = [&](std::uint64_t &average, std::uint64_t value) {
      average += launch >= warm_ups ? value : 0;
      average /= launch + 1 == warm_ups + launches ? launches : 1;
    };
    add(mean.launch_ns, ns);
    add(mean.counts.hottest_line, counts.hottest_line);
    for (int event = 0; event < event_kinds; ++event) {
      add(mean.counts.total[event], counts.total[event]);
      add(mean.counts.busiest[event], counts.busiest[event]);
    }
  }
  return mean;
}

void make_random_launch(std::uint32_t workers) {
  // Few identities, so that the history is often wrong and jobs widen.
  Loop loop{1 + random_below(std::uint64_t{2} << random_below(12)),
            std::array{even, rising, clustered}[random_below(3)], 0, random_below(3),
            random_below(2)};
  loop.item_ns = (4 * us << random_below(9)) / loop.count;
  if (const std::uint64_t kind = random_below(8); kind < 3) {
    *std::array{&loop.failing_item, &loop.cancelling_item, &loop.nesting_item}[kind] =
        random_below(loop.count);
  }
  Team team = team_of(random_below(2) == 0 ? workers : 1 + random_below(workers));
  team.spin_ns = random_below(4) * 4 * us;
  Placement placement;
  switch (random_below(8)) {
  case 0:
    return submit_and_wait(loop, team.threads);
  case 1:
    return submit_and_watch(loop, team.threads);
  case 2:
    // The leader has to stay out.
    team.cpus = Ref<const os::CpuMask>::make(std::array{1U});
    [[fallthrough]];
  default:
    loop.run({team, placement, &loop.cancelled});
  }
}

template <class Body> void *call_body(void *body) {
  (*static_cast<Body *>(body))();
  return nullptr;
}

} // namespace

const std::span<const Scenario> scenarios = table;

Figures simulate(const Scenario &scenario, std::uint32_t workers) {
  Figures figures{};
  auto body = [&] {
    start_scheduler(workers);
    figures = launch_repeatedly(scenario, workers);
  };
  simulation::run(call_body<decltype(body)>, &body);
  return figures;
}

void make_random_launches(std::uint32_t workers, std::uint32_t launches) {
  constexpr std::uint32_t leaders = 2;
  std::atomic<std::uint32_t> finished{0};
  auto lead = [&] {
    for (std::uint32_t launch = 0; launch < launches / leaders; ++launch) {
      make_random_launch(workers);
    }
    ++finished;
  };
  auto body = [&] {
    start_scheduler(workers);
    allow_stalls();
    for (std::uint32_t leader = 0; leader < leaders; ++leader) {
      start_thread(call_body<decltype(lead)>, &lead);
    }
    while (finished != leaders) {
      compute(100 * us);
    }
  };
  simulation::run(call_body<decltype(body)>, &body);
}

void use_every_thread(std::uint32_t workers, std::uint32_t threads) {
  static std::atomic<std::uint32_t> begun{0};
  const auto block = [](Task &, Placement &) noexcept {
    ++begun;
    os::sleep_for(UINT64_MAX);
    return std::uint32_t{0};
  };
  std::deque<Task> tasks;
  auto body = [&] {
    start_scheduler(workers);
    watchdog::reset(false);
    allow_stalls();
    limit_new_threads(threads);
    Loop{workers * 16UL, even, 40 * us, 1}.run(workers);
    for (std::uint32_t posted = 1; posted <= threads; ++posted) {
      os::sleep_for(1000 * us);
      Task &task = tasks.emplace_back(block);
      task.source = &task;
      post(task);
      run_unattended_tasks();
      while (begun != posted) {
        os::sleep_for(1000 * us);
      }
    }
  };
  simulation::run(call_body<decltype(body)>, &body);
}

} // namespace simulation
