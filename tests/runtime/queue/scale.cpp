// Long chains and wide fans. They run on a small stack, and are so large that anything worse than
// linear time would not end before the test's timeout.
#include "harness/dispatch.hpp"
#include "harness/process.hpp"

#include <cstring>

#include <sys/resource.h>

using namespace harness;

namespace {

constexpr uint32_t chain_length = 1'000'000;
constexpr uint32_t fan_width = 100'000;

void on_a_small_stack(const std::function<void()> &body) { const Thread thread(body, 128 << 10); }

Event add_call(cpudev_queue queue, Counter &runs, cpudev_event after) {
  Event event;
  assert_ok(cpudev_queue_call(queue, count_call, &runs, nullptr, 1, &after, event.out()));
  return event;
}

/// Returns the last of a chain of host calls and markers.
Event add_chain(cpudev_queue queue, Counter &runs, cpudev_event after, uint32_t length) {
  Event last = add_call(queue, runs, after);
  for (uint32_t i = 1; i < length; ++i) {
    // The second half is all markers, which would overflow the stack if completed recursively.
    last = i < length / 2 ? add_call(queue, runs, last) : marker(queue, {last});
  }
  return last;
}

void a_chain_of_a_million_runs(void **) {
  on_a_small_stack([] {
    Counter runs{0};
    const Event hold = make_user_event();
    const Event last = add_chain(make_queue(), runs, hold, chain_length);
    succeed(hold);
    assert_ok(cpudev_event_wait(last));
    assert_int_equal(runs, chain_length / 2);
  });
}

void a_long_chain_fails_with_a_short_message(void **) {
  on_a_small_stack([] {
    Counter runs{0};
    const Event hold = make_user_event();
    const Event last = add_chain(make_queue(CPUDEV_QUEUE_OUT_OF_ORDER), runs, hold, fan_width);
    assert_ok(cpudev_user_event_signal(hold, CPUDEV_ERROR_SYSTEM, "the first cause"));
    assert_fails(watch(last), CPUDEV_ERROR_DEPENDENCY_FAILED, "the first cause");
    assert_true(strlen(cpudev_error_message()) < 200);
    assert_int_equal(runs, 0);
  });
}

/// Returns the join of many calls that all follow one event.
Event add_fan(cpudev_queue queue, Counter &runs, cpudev_event after) {
  std::vector<Event> branches;
  branches.reserve(fan_width);
  for (uint32_t i = 0; i < fan_width; ++i) {
    branches.push_back(add_call(queue, runs, after));
  }
  const auto check = [&runs] { assert_int_equal(runs % fan_width, 0); };
  call(queue, check, {branches.begin(), branches.end()});
  return marker(queue);
}

void a_hundred_thousand_fan_out_and_in(void **) {
  on_a_small_stack([] {
    Counter runs{0};
    const Event hold = make_user_event();
    const Event join = add_fan(make_queue(CPUDEV_QUEUE_OUT_OF_ORDER), runs, hold);
    succeed(hold);
    assert_ok(cpudev_event_wait(join));
    assert_int_equal(runs, fan_width);
  });
}

void a_ladder_with_countless_paths_is_waited_for(void **) {
  on_a_small_stack([] {
    const Queue queue = make_queue(CPUDEV_QUEUE_OUT_OF_ORDER);
    Counter runs{0};
    const Event hold = make_user_event();
    Event rung = marker(queue, {hold});
    for (uint32_t i = 0; i < fan_width / 4; ++i) {
      rung = marker(queue, {add_call(queue, runs, rung), add_call(queue, runs, rung)});
    }
    succeed(hold);
    assert_ok(cpudev_event_wait(rung));
    assert_int_equal(runs, fan_width / 2);
  });
}

void a_large_graph_replays_or_is_refused(void **) {
  on_a_small_stack([] {
    const Graph graph = make_graph();
    // Changing queue at each command keeps the library from running the chain as one.
    const Queue recorders[] = {make_recorder(graph, CPUDEV_QUEUE_OUT_OF_ORDER),
                               make_recorder(graph, 0, capped(root, 1))};
    Counter runs{0};
    Event last = add_fan(recorders[0], runs, marker(recorders[0]));
    for (uint32_t i = 1; i <= fan_width; ++i) {
      last = add_call(recorders[i % 2], runs, last);
    }
    assert_ok(cpudev_graph_finalize(graph));
    const cpudev_event null{};
    assert_fails(cpudev_queue_replay(make_queue(), graph, 1, &null, nullptr),
                 CPUDEV_ERROR_INVALID_NULL_HANDLE, "event");
    assert_ok(cpudev_event_wait(replay(make_queue(), graph)));
    assert_int_equal(runs, 2 * fan_width);
  });
}

int32_t slow_count(void *runs) {
  for (const uint64_t start = now_ns(); now_ns() - start < 5'000;) {
  }
  return count_call(runs);
}

/// Each call of `submit` gives the queue `batch` commands that count in `runs`.
void assert_throttled(uint32_t commands, uint32_t batch,
                      const std::function<void(cpudev_queue, Counter &runs)> &submit) {
  const Queue queue = make_queue();
  Counter runs{0};
  uint32_t longest_backlog = 0;
  uint64_t longest_pause_ns = 0;
  // A queue that has yet to run anything throttles no submitter, and its first thread may start
  // late.
  submit(queue, runs);
  assert_ok(cpudev_queue_finish(queue));
  uint64_t before = now_ns();
  for (uint32_t submitted = 2 * batch; submitted <= commands; submitted += batch) {
    submit(queue, runs);
    longest_backlog = std::max(longest_backlog, submitted - runs);
    const uint64_t previous = std::exchange(before, now_ns());
    longest_pause_ns = std::max(longest_pause_ns, before - previous);
  }
  assert_ok(cpudev_queue_finish(queue));
  assert_int_equal(runs, commands);
  // On an overloaded machine the queue can stall, which ends the throttling.
  if (longest_pause_ns >= 50'000'000) {
    skip();
  }
  assert_in_range(longest_backlog, 1, 33'000);
}

void a_tight_loop_cannot_run_far_ahead_of_its_queue(void **) {
  assert_throttled(150'000, 1, [](cpudev_queue queue, Counter &runs) {
    assert_ok(cpudev_queue_call(queue, slow_count, &runs, nullptr, 0, nullptr, nullptr));
  });
}

constexpr uint32_t calls_per_graph = 100;

Graph graph_of_slow_calls(cpudev_queue_flags flags, Counter &runs) {
  Graph graph = make_graph();
  const Queue recorder = make_recorder(graph, flags);
  for (uint32_t i = 0; i < calls_per_graph; ++i) {
    assert_ok(cpudev_queue_call(recorder, slow_count, &runs, nullptr, 0, nullptr, nullptr));
  }
  assert_ok(cpudev_graph_finalize(graph));
  return graph;
}

void replays_of_a_wide_graph_cannot_run_far_ahead(void **) {
  Graph graph;
  assert_throttled(80'000, calls_per_graph, [&](cpudev_queue queue, Counter &runs) {
    if (runs == 0) {
      graph = graph_of_slow_calls(CPUDEV_QUEUE_OUT_OF_ORDER, runs);
    }
    replay(queue, graph);
  });
}

void replays_of_ever_new_graphs_cannot_run_far_ahead(void **) {
  assert_throttled(80'000, calls_per_graph, [](cpudev_queue queue, Counter &runs) {
    replay(queue, graph_of_slow_calls(0, runs));
  });
}

uint64_t times_this_thread_slept() {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_nvcsw;
}

void a_backlog_that_waits_for_its_submitter_does_not_hold_it_back(void **) {
  constexpr uint32_t steps = 200;
  // Each step is held by a user event, or else by a command that is running.
  for (const bool is_running : {false, true}) {
    const Queue queue = make_queue();
    Counter runs{0};
    Counter released{0};
    std::vector<Event> holds, done;
    for (uint32_t step = 0; step <= steps; ++step) {
      holds.push_back(make_user_event());
      const auto await_turn = [&, step] {
        assert_true(eventually([&] { return released > step; }));
      };
      done.push_back(call(queue, await_turn, is_running ? WaitList{} : WaitList{holds.back()}));
    }
    for (int i = 0; i < 40'000; ++i) {
      assert_ok(cpudev_queue_call(queue, count_call, &runs, nullptr, 0, nullptr, nullptr));
    }
    uint32_t held_back = 0;
    for (uint32_t step = 0; step <= steps; ++step) {
      ++released;
      succeed(holds[step]);
      assert_ok(watch(done[step]));
      const uint64_t before = times_this_thread_slept();
      for (int i = 0; i < 3; ++i) {
        assert_ok(cpudev_queue_call(queue, count_call, &runs, nullptr, 0, nullptr, nullptr));
      }
      held_back += times_this_thread_slept() - before > 3 ? 1 : 0;
    }
    assert_ok(cpudev_queue_finish(queue));
    assert_in_range(held_back, 0, steps / 20);
  }
}

} // namespace

int main(int argc, char **argv) {
  start(argc, argv);
  const CMUnitTest tests[] = {
      cmocka_unit_test(a_chain_of_a_million_runs),
      cmocka_unit_test(a_long_chain_fails_with_a_short_message),
      cmocka_unit_test(a_hundred_thousand_fan_out_and_in),
      cmocka_unit_test(a_ladder_with_countless_paths_is_waited_for),
      cmocka_unit_test(a_large_graph_replays_or_is_refused),
      cmocka_unit_test(a_tight_loop_cannot_run_far_ahead_of_its_queue),
      cmocka_unit_test(replays_of_a_wide_graph_cannot_run_far_ahead),
      cmocka_unit_test(replays_of_ever_new_graphs_cannot_run_far_ahead),
      cmocka_unit_test(a_backlog_that_waits_for_its_submitter_does_not_hold_it_back),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
