// Forking after the library has started its threads.
#include "harness/dispatch.hpp"
#include "harness/process.hpp"

#include <cstdlib>

#include <dlfcn.h>
#include <unistd.h>

using namespace harness;

namespace {

/// All of it must end without another thread, and the queued part without a wait.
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

void a_child_exits_though_onetbbs_allocator_was_locked(void **) {
  do_new_work(make_queue());
  void *allocator = dlopen("libtbbmalloc.so.2", RTLD_NOW | RTLD_NOLOAD);
  if (allocator == nullptr) {
    skip();
  }
  // Workers take its locks only for moments. Cleaning all buffers takes the same ones.
  constexpr int clean_all_buffers = 0;
  const auto command =
      reinterpret_cast<int (*)(int, void *)>(dlsym(allocator, "scalable_allocation_command"));
  std::atomic<bool> is_over{false};
  const Thread cleaner([&] {
    while (!is_over) {
      command(clean_all_buffers, nullptr);
    }
  });
  for (int round = 0; round < 40; ++round) {
    in_child([] {});
  }
  is_over = true;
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

void a_childs_wait_lets_other_commands_run(void **) {
  in_child([] {
    const Queue queue = make_queue(CPUDEV_QUEUE_OUT_OF_ORDER);
    const Event hold = make_user_event();
    const Event done = make_user_event();
    Gate gate;
    const Event needed = call(queue, [&] { gate.pass(); }, {hold});
    call(queue, [&] { succeed(done); }, {needed});
    const Event target = marker(queue, {needed, done});
    {
      // The other thread is busy until the waiter has taken `needed`, and gone before it ends. So
      // nobody else is left to run the command that signals.
      const Thread opener([&] {
        call(queue, [&] {
          succeed(hold);
          gate.await_arrival();
        });
        gate.open();
      });
      // A wait that began sooner could take the other thread's command.
      assert_true(eventually([&] { return state_of(needed) == CPUDEV_EVENT_SUBMITTED; }));
      assert_ok(cpudev_event_wait(target));
    }
  });
}

void a_command_that_forks_goes_on_only_in_the_parent(void **) {
  // In a child, so that the command runs on the waiting thread and not on a helper.
  in_child([] {
    const pid_t parent = getpid();
    const Queue queue = make_queue();
    const Event hold = make_user_event();
    pid_t child = 0;
    Counter later{0};
    call(queue, [&] { child = fork_child(); }, {hold});
    const Event next = call(queue, [&] { ++later; });
    succeed(hold);
    if (getpid() != parent) {
      assert_fails(cpudev_event_wait(next), CPUDEV_ERROR_FORKED, "forked");
      _exit(static_cast<int>(later));
    }
    assert_ok(cpudev_event_wait(next));
    assert_int_equal(later, 1);
    expect_clean_exit(child);
  });
}

void a_graph_stops_in_the_child_of_a_step_that_forks(void **) {
  in_child([] {
    const pid_t parent = getpid();
    bool forks = false;
    pid_t child = 0;
    uint32_t later = 0;
    const Graph graph = make_graph();
    const Queue recorder = make_recorder(graph);
    loop(recorder, 1, 0, [&](uint64_t, uint64_t) { child = forks ? fork_child() : 0; });
    for (int step = 0; step < 7; ++step) {
      loop(recorder, 1, 0, [&](uint64_t, uint64_t) { ++later; });
    }
    assert_ok(cpudev_graph_finalize(graph));
    const Queue queue = make_queue();
    // Steps that have proved tiny run as one batch, by a path of their own.
    for (int round = 0; round < 20; ++round) {
      forks = round == 0 || round == 19;
      later = 0;
      const Event done = replay(queue, graph);
      if (getpid() != parent) {
        _exit(static_cast<int>(later));
      }
      assert_ok(cpudev_event_wait(done));
      assert_int_equal(later, 7);
      if (forks) {
        expect_clean_exit(child);
      }
    }
  });
}

} // namespace

int main(int argc, char **argv) {
  start(argc, argv);
  const CMUnitTest tests[] = {
      // First, because ThreadSanitizer lets only a child of a one-thread process start threads.
      cmocka_unit_test(a_childs_wait_lets_other_commands_run),
      cmocka_unit_test(an_idle_parent_has_working_children_and_grandchildren),
      cmocka_unit_test(another_thread_may_fork),
      cmocka_unit_test(work_in_flight_fails_in_the_child_and_ends_in_the_parent),
      cmocka_unit_test(a_fork_inside_a_shared_loop_fails_that_loop_in_the_child),
      cmocka_unit_test(no_lock_is_left_held_whenever_the_fork_comes),
      cmocka_unit_test(a_child_exits_though_onetbbs_allocator_was_locked),
      cmocka_unit_test(a_child_finds_the_table_of_allocations_whole),
      cmocka_unit_test(a_command_that_forks_goes_on_only_in_the_parent),
      cmocka_unit_test(a_graph_stops_in_the_child_of_a_step_that_forks),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
