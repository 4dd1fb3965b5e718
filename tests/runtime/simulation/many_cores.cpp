// The scheduler on a simulated machine: how its costs grow with the number of workers. It prints
// the table of docs/internals/many-cores.md.
#include "scenarios.hpp"

#include "harness/harness.h"

#include <cinttypes>
#include <cstdio>
#include <cstdlib>

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace simulation;

namespace {

constexpr std::uint32_t sizes[] = {16, 64, 256};
constexpr const char *event_names[event_kinds] = {"steals", "steal attempts", "wake-ups",
                                                  "shared writes", "shared reads"};

/// The scheduler's state is global, so each run has a process of its own.
template <class Body> bool succeeds_in_child(const Body &body) {
  std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    body();
    _exit(0);
  }
  int status = 1;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

void print_row(const Scenario &scenario, std::uint32_t workers, const Figures &figures) {
  std::printf("| %s | %" PRIu32 " |", workers == sizes[0] ? scenario.name : "", workers);
  for (int event = 0; event < event_kinds; ++event) {
    std::printf(" %" PRIu64 " (%" PRIu64 ") |", figures.counts.total[event],
                figures.counts.busiest[event]);
  }
  std::printf(" %" PRIu64 " | %" PRIu64 " |\n", figures.counts.hottest_line,
              figures.launch_ns / 1000);
}

/// Compares 64 workers with 256, and returns how many bounds are broken. The constants let a count
/// that is near zero vary.
int broken_bounds(const Scenario &scenario, const Counts &few, const Counts &many) {
  int broken = 0;
  const auto check = [&](const char *what, const char *where, std::uint64_t count,
                         std::uint64_t bound) {
    if (count > bound) {
      ++broken;
      std::fprintf(stderr, "%s: %" PRIu64 " %s %s, past the bound of %" PRIu64 "\n", scenario.name,
                   count, what, where, bound);
    }
  };
  for (int event = 0; event < event_kinds; ++event) {
    check(event_names[event], "in all", many.total[event],
          (scenario.needs_steals ? 10 : 6) * few.total[event] + 256);
    check(event_names[event], "on one thread", many.busiest[event],
          (scenario.needs_steals ? 3 : 2) * few.busiest[event] + 16);
  }
  check("shared writes", "to one line", many.hottest_line,
        (scenario.needs_steals ? 4 : 2) * few.hottest_line + 16);
  return broken;
}

void costs_grow_within_their_bounds(void **) {
  void *shared = mmap(nullptr, COUNT_OF(sizes) * sizeof(Figures), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  assert_ptr_not_equal(shared, MAP_FAILED);
  auto *figures = static_cast<Figures *>(shared);
  std::puts("| Launch | Workers | Steals | Attempts | Wake-ups | Writes | Reads | Hottest | µs |\n"
            "|---|--:|--:|--:|--:|--:|--:|--:|--:|");
  int broken = 0;
  for (const Scenario &scenario : scenarios) {
    for (std::size_t i = 0; i < COUNT_OF(sizes); ++i) {
      assert_true(succeeds_in_child([&] { figures[i] = simulate(scenario, sizes[i]); }));
      print_row(scenario, sizes[i], figures[i]);
    }
    // Zeros would pass any bound, and mean that the hooks have missed something.
    assert_true(figures[2].counts.total[shared_write] != 0);
    assert_true(figures[2].counts.total[steal] != 0 || !scenario.needs_steals);
    broken += broken_bounds(scenario, figures[1].counts, figures[2].counts);
  }
  assert_int_equal(broken, 0);
}

void random_launches_survive_stalls(void **) {
  for (const std::uint32_t workers : {5, 9, 24, 75, 150}) {
    assert_true(succeeds_in_child([&] { make_random_launches(workers, 120); }));
  }
}

void commands_use_every_thread_that_the_system_allowed(void **) {
  for (const std::uint32_t workers : {8, 24, 75}) {
    for (std::uint32_t threads = 1; threads < workers; threads += 1 + threads / 4) {
      assert_true(succeeds_in_child([&] { use_every_thread(workers, threads); }));
    }
  }
}

} // namespace

int main() {
  const CMUnitTest tests[] = {
      cmocka_unit_test(costs_grow_within_their_bounds),
      cmocka_unit_test(random_launches_survive_stalls),
      cmocka_unit_test(commands_use_every_thread_that_the_system_allowed),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
