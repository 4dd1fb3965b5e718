// Forking after the library has started its threads.
#include "harness/dispatch.hpp"
#include "harness/process.hpp"

#include <cstdlib>

#include <unistd.h>

using namespace harness;

namespace {

/// The queued part must end without a wait.
void do_new_work(cpudev_queue queue) {
  Visits visits(100'000);
  const auto visit = [&](uint64_t begin, uint64_t end) { visits.add(begin, end); };
  assert_ok(parallel_for(root, 100'000, 0, visit));
  const Event hold = make_user_event();
  const Event first = loop(queue, 100'000, 0, visit, {hold});
  const Event second = loop(make_queue(), 100'000, 0, visit, {first});
  succeed(hold);
  assert_ok(watch(second));
  assert_true(visits.all(3));
}

void an_idle_parent_has_working_children_and_grandchildren(void **) {
  const Queue queue = make_queue();
  on_threads_at_once(root, workers, [] {});
  const Event before = call(queue, [] {});
  assert_ok(cpudev_event_wait(before));
  const std::vector<Device> parts = single_cpu_parts();
  in_child([&] {
    assert_ok(cpudev_event_wait(call(queue, [] {}, {before})));
    do_new_work(queue);
    for (const Device &part : parts) {
      do_new_work(make_queue(0, part));
    }
    in_child([&] { do_new_work(queue); });
    assert_ok(cpudev_queue_finish(queue));
  });
  do_new_work(queue);
}

void another_thread_may_fork(void **) {
  const Queue queue = make_queue();
  do_new_work(queue);
  const Thread forker([&] { in_child([&] { do_new_work(queue); }); });
}

void work_in_flight_fails_in_the_child_and_ends_in_the_parent(void **) {
  for (const cpudev_queue_flags flags : both_kinds) {
    const Queue queue = make_queue(flags);
    const Event hold = make_user_event();
    Gate gate;
    Counter runs{0};
    const Event running = loop(queue, 1000, 1, [&](uint64_t, uint64_t) { gate.pass(); });
    gate.await_arrival();
    const Event ready = call(make_queue(), [&] { gate.pass(); });
    const Event queued = call(queue, [&] { ++runs; }, {hold});
    in_child([&] {
      for (const Event *lost : {&running, &ready, &queued, &hold}) {
        assert_int_equal(state_of(*lost), CPUDEV_EVENT_COMPLETE);
        assert_fails(cpudev_event_wait(*lost), CPUDEV_ERROR_FORKED, "fork");
        assert_fails(watch(*lost), CPUDEV_ERROR_FORKED, "fork");
      }
      assert_fails(cpudev_queue_finish(queue), CPUDEV_ERROR_FORKED, "fork");
      assert_fails(cpudev_event_wait(call(make_queue(), must_not_run, {running})),
                   CPUDEV_ERROR_DEPENDENCY_FAILED, "fork");
      do_new_work(queue);
      assert_ok(cpudev_queue_finish(queue));
      assert_int_equal(runs, 0);
    });
    gate.open();
    succeed(hold);
    assert_ok(cpudev_event_wait(ready));
    assert_ok(cpudev_queue_finish(queue));
    assert_int_equal(runs, 1);
  }
}

void a_fork_inside_a_shared_loop_fails_that_loop_in_the_child(void **) {
  if (workers == 1) {
    skip();
  }
  const pthread_t caller = pthread_self();
  Gate gate;
  pid_t child = -1;
  // No other loop here has two items, so the library cannot take it for a quick one.
  const cpudev_status status = parallel_for(root, 2, 1, [&](uint64_t, uint64_t) {
    if (!pthread_equal(pthread_self(), caller)) {
      gate.pass();
      return;
    }
    gate.await_arrival();
    child = fork_child();
    gate.open();
  });
  if (child == 0) {
    assert_fails(status, CPUDEV_ERROR_FORKED, "fork");
    do_new_work(make_queue());
    exit(0);
  }
  assert_ok(status);
  expect_clean_exit(child);
}

void no_lock_is_left_held_whenever_the_fork_comes(void **) {
  const Queue queues[] = {make_queue(), make_queue(CPUDEV_QUEUE_OUT_OF_ORDER)};
  const Graph graph = make_graph();
  marker(make_recorder(graph));
  marker(make_recorder(graph));
  assert_ok(cpudev_graph_finalize(graph));
  std::atomic<bool> is_over{false};
  on_new_threads(3, [&](uint32_t thread) {
    while (thread < 2 && !is_over) {
      replay(queues[thread], graph);
      assert_ok(cpudev_event_wait(loop(queues[thread], 64, 1, [](uint64_t, uint64_t) {})));
    }
    for (int round = 0; thread == 2 && round < 40; ++round) {
      in_child([&] {
        for (const Queue &queue : queues) {
          assert_ok(cpudev_event_wait(replay(queue, graph)));
          assert_ok(cpudev_event_wait(call(queue, [] {})));
        }
      });
    }
    is_over = true;
  });
}

void a_child_has_every_core(void **) {
#ifdef CPUDEV_TSAN_SEES_ATOMICS
  skip(); // ThreadSanitizer lets no child of a process with threads start one.
#endif
  // Another thread's launch, which has room for more helpers, is not the child's to join.
  const pid_t parent = getpid();
  Gate gate;
  const Thread launcher([&] {
    assert_ok(parallel_for(root, 1000, 1, [&](uint64_t, uint64_t) {
      assert_int_equal(getpid(), parent);
      gate.pass();
    }));
  });
  gate.await_arrival();
  in_child([] {
    on_threads_at_once(root, workers, [] {});
    in_child([] { on_threads_at_once(root, workers, [] {}); });
  });
  gate.open();
}

void a_child_that_pins_itself_stays_there(void **) {
  on_threads_at_once(root, workers, [] {});
  in_child([] {
    const Cpus one{cpus_of_this_thread().back()};
    pin_this_thread(one);
    assert_ok(parallel_for(root, 20, 1, [&](uint64_t, uint64_t) {
      sleep_us(500);
      assert_true(cpus_of_this_thread() == one);
    }));
  });
}

void *base_of(const void *pointer) {
  void *base = nullptr;
  assert_ok(cpudev_memory_get_info(pointer, CPUDEV_MEMORY_INFO_BASE, sizeof base, &base, nullptr));
  return base;
}

void a_child_finds_the_table_of_allocations_whole(void **) {
  void *kept = nullptr;
  assert_ok(cpudev_memory_allocate(root, 100, nullptr, &kept));
  std::atomic<bool> is_over{false};
  on_new_threads(3, [&](uint32_t thread) {
    while (thread < 2 && !is_over) {
      void *memory = nullptr;
      assert_ok(cpudev_memory_allocate(root, 64, nullptr, &memory));
      assert_ptr_equal(base_of(memory), memory);
      assert_ok(cpudev_memory_free(memory));
    }
    for (int round = 0; thread == 2 && round < 10; ++round) {
      // The child keeps off the heap, whose locks a sanitizer may leave held.
      in_child([&] { _exit(base_of(static_cast<char *>(kept) + 50) == kept ? 0 : 1); });
    }
    is_over = true;
  });
  assert_ok(cpudev_memory_free(kept));
}

/// A child that forked on the waiting thread is told so. One that forked on a helper just ends.
void wait_across_a_fork(cpudev_event event, pid_t parent) {
  const cpudev_status status = cpudev_event_wait(event);
  if (getpid() != parent) {
    _exit(status == CPUDEV_ERROR_FORKED ? 0 : 1);
  }
  assert_ok(status);
}

void a_command_that_forks_goes_on_only_in_the_parent(void **) {
  const pid_t parent = getpid();
  const Queue queue = make_queue();
  for (int round = 0; round < 8; ++round) {
    const Event hold = make_user_event();
    std::atomic<pid_t> child{0};
    const Event forking = call(queue, [&] { child = fork_child(); }, {hold});
    const Event next = call(queue, [&] { assert_int_equal(getpid(), parent); });
    succeed(hold);
    if (round % 2 == 0) {
      assert_ok(watch(forking));
    }
    wait_across_a_fork(next, parent);
    expect_clean_exit(child);
  }
}

void a_graph_stops_in_the_child_of_a_step_that_forks(void **) {
  const pid_t parent = getpid();
  bool forks = false;
  pid_t child = -1;
  uint32_t later = 0;
  const Graph graph = make_graph();
  const Queue recorder = make_recorder(graph);
  loop(recorder, 1, 0, [&](uint64_t, uint64_t) { child = forks ? fork_child() : -1; });
  for (int step = 0; step < 7; ++step) {
    loop(recorder, 1, 0, [&](uint64_t, uint64_t) { child != 0 ? void(++later) : _exit(1); });
  }
  assert_ok(cpudev_graph_finalize(graph));
  const Queue queue = make_queue();
  // Steps that have proved tiny run as one batch, by a path of their own.
  for (int round = 0; round < 20; ++round) {
    forks = round == 0 || round == 19;
    later = 0;
    wait_across_a_fork(replay(queue, graph), parent);
    assert_int_equal(later, 7);
    if (forks) {
      expect_clean_exit(child);
    }
  }
}

} // namespace

int main(int argc, char **argv) {
  start(argc, argv);
  const CMUnitTest tests[] = {
      cmocka_unit_test(an_idle_parent_has_working_children_and_grandchildren),
      cmocka_unit_test(another_thread_may_fork),
      cmocka_unit_test(work_in_flight_fails_in_the_child_and_ends_in_the_parent),
      cmocka_unit_test(a_fork_inside_a_shared_loop_fails_that_loop_in_the_child),
      cmocka_unit_test(no_lock_is_left_held_whenever_the_fork_comes),
      cmocka_unit_test(a_child_has_every_core),
      cmocka_unit_test(a_child_that_pins_itself_stays_there),
      cmocka_unit_test(a_child_finds_the_table_of_allocations_whole),
      cmocka_unit_test(a_command_that_forks_goes_on_only_in_the_parent),
      cmocka_unit_test(a_graph_stops_in_the_child_of_a_step_that_forks),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
