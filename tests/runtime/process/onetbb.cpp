// A host that uses oneTBB itself. Each case runs as a program of its own.
#include "harness/dispatch.hpp"
#include "harness/process.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <cstdlib>
#include <string_view>

#include <sys/resource.h>
#include <unistd.h>

using namespace harness;

namespace {

const char *worker_count = nullptr;

bool is_known_to_onetbb() {
  return tbb::this_task_arena::current_thread_index() != tbb::task_arena::not_initialized;
}

/// Makes oneTBB know this thread, and start no worker yet.
void join_onetbb() { tbb::task_arena().initialize(); }

void its_workers_are_the_helpers() {
  join_onetbb();
  for (int round = 0; round < 3; ++round) {
    on_threads_at_once(root, workers, [] { assert_true(is_known_to_onetbb()); });
    sleep_us(30'000);
  }
  assert_int_equal(thread_count(), workers);
}

void a_passing_limit_does_not_last() {
  join_onetbb();
  {
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism,
                                    std::min(workers, 2U));
    assert_ok(watch(call(make_queue(), [] {})));
  }
  sleep_us(500'000);
  on_threads_at_once(root, workers, [] {});
}

void a_wait_inside_a_task_runs_no_other_task_of_the_host() {
  // A host's task might hold a mutex here, which a second on the same thread would deadlock on.
  static thread_local bool is_in_task;
  tbb::parallel_for(0, 100, [](int) {
    assert_false(std::exchange(is_in_task, true));
    const auto dawdle = [](uint64_t, uint64_t) { sleep_us(50); };
    assert_ok(parallel_for(root, 8, 1, dawdle));
    assert_ok(cpudev_event_wait(loop(make_queue(), 8, 1, dawdle)));
    is_in_task = false;
  });
}

void a_command_advances_while_the_host_holds_every_worker() {
  Rendezvous all{workers};
  tbb::task_arena(static_cast<int>(workers)).execute([&] {
    tbb::parallel_for(0U, workers, [&](uint32_t) {
      all.meet();
      static const Event event = call(make_queue(), [] {});
      assert_ok(watch(event));
    });
  });
}

void finalize_succeeds_straight_after_work() {
  for (int round = 0; round < 6; ++round) {
    tbb::task_scheduler_handle handle{tbb::attach{}};
    if (round % 2 == 0) {
      join_onetbb();
    }
    on_threads_at_once(root, workers, [] {});
    assert_ok(watch(call(make_queue(), [] {})));
    // Another thread that has launched, and lives on, must not count as a user of oneTBB.
    Gate gate;
    const Thread other([&] {
      assert_ok(parallel_for(root, 8, 1, [](uint64_t, uint64_t) { sleep_us(100); }));
      gate.pass();
    });
    gate.await_arrival();
    assert_true(tbb::finalize(handle, std::nothrow));
    gate.open();
  }
}

void a_range_function_may_use_it_and_finalize_succeeds_later() {
  Counter items{0};
  on_threads_at_once(root, workers, [&] { tbb::parallel_for(0, 100, [&](int) { ++items; }); });
  assert_int_equal(items, 100 * workers);
  assert_true(eventually([] {
    tbb::task_scheduler_handle handle{tbb::attach{}};
    return tbb::finalize(handle, std::nothrow);
  }));
}

void a_host_function_on_its_worker_may_exit() {
  join_onetbb();
  watch(call(make_queue(), [] { exit(workers == 1 || is_known_to_onetbb() ? 0 : 1); }));
  abort();
}

void a_range_function_on_its_worker_may_exit() {
  join_onetbb();
  const pthread_t caller = pthread_self();
  std::atomic<bool> is_leaving{false};
  on_threads_at_once(root, workers, [&] {
    if ((workers == 1 || !pthread_equal(pthread_self(), caller)) && !is_leaving.exchange(true)) {
      exit(0);
    }
  });
  abort();
}

void a_launch_inside_its_task_may_exit() {
  Rendezvous all{workers};
  const pthread_t caller = pthread_self();
  std::atomic<bool> is_leaving{false};
  tbb::task_arena(static_cast<int>(workers)).execute([&] {
    tbb::parallel_for(0U, workers, [&](uint32_t) {
      all.meet();
      if ((workers == 1 || !pthread_equal(pthread_self(), caller)) && !is_leaving.exchange(true)) {
        parallel_for(root, 1, 0, [](uint64_t, uint64_t) { exit(0); });
      }
    });
  });
  abort();
}

void no_worker_is_borrowed_under_a_limit_that_could_refuse_it() {
  join_onetbb();
  const rlimit limit{RLIM_INFINITY - 1, RLIM_INFINITY};
  assert_int_equal(setrlimit(RLIMIT_AS, &limit), 0);
  Counter known{0};
  on_threads_at_once(root, workers, [&] { known += is_known_to_onetbb() ? 1 : 0; });
  assert_int_equal(known, 1);
}

struct Case {
  const char *name;
  void (*run)();
};

#define CASE(function) {#function, function}
Case cases[] = {
    CASE(its_workers_are_the_helpers),
    CASE(a_passing_limit_does_not_last),
    CASE(a_wait_inside_a_task_runs_no_other_task_of_the_host),
    CASE(a_command_advances_while_the_host_holds_every_worker),
    CASE(finalize_succeeds_straight_after_work),
    CASE(a_range_function_may_use_it_and_finalize_succeeds_later),
    CASE(a_host_function_on_its_worker_may_exit),
    CASE(a_range_function_on_its_worker_may_exit),
    CASE(a_launch_inside_its_task_may_exit),
    CASE(no_worker_is_borrowed_under_a_limit_that_could_refuse_it),
};

/// A forked child never borrows workers, so it runs this program again.
void run_in_new_program(void **state) {
  in_child([&] {
    execl("/proc/self/exe", "onetbb", worker_count, static_cast<Case *>(*state)->name, nullptr);
    abort();
  });
}

} // namespace

int main(int argc, char **argv) {
  configure(argc, argv);
  worker_count = argc > 1 ? argv[1] : "default";
  CMUnitTest tests[std::size(cases)];
  for (size_t i = 0; i < std::size(cases); ++i) {
    if (argc > 2 && std::string_view(argv[2]) == cases[i].name) {
      open_root();
      cases[i].run();
      return 0;
    }
    tests[i] = {cases[i].name, run_in_new_program, nullptr, nullptr, &cases[i]};
  }
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
