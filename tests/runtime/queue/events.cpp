// Events: states, times, waits, user events and callbacks.
#include "harness/dispatch.hpp"
#include "harness/process.hpp"

#include <memory>
#include <stdexcept>
#include <string>

using namespace harness;

namespace {

/// Runs `action` when the last copy of the result is destroyed.
std::shared_ptr<void> when_destroyed(const std::function<void()> &action) {
  return {nullptr, [action](void *) { action(); }};
}

void an_event_passes_through_its_states(void **) {
  const Queue queue = make_queue();
  const Event hold = make_user_event();
  Gate gate;
  const Event event = call(queue, [&] { gate.pass(); }, {hold});
  assert_int_equal(state_of(hold), CPUDEV_EVENT_SUBMITTED);
  assert_int_equal(state_of(event), CPUDEV_EVENT_QUEUED);
  succeed(hold);
  assert_int_equal(state_of(hold), CPUDEV_EVENT_COMPLETE);
  assert_in_range(state_of(event), CPUDEV_EVENT_SUBMITTED, CPUDEV_EVENT_RUNNING);
  gate.await_arrival();
  assert_int_equal(state_of(event), CPUDEV_EVENT_RUNNING);
  gate.open();
  assert_ok(cpudev_event_wait(event));
  assert_int_equal(state_of(event), CPUDEV_EVENT_COMPLETE);
}

void check_times_are_ordered(cpudev_event event, uint64_t earliest) {
  cpudev_event_times times;
  assert_ok(cpudev_event_get_times(event, &times));
  assert_in_range(times.queued, earliest, times.submitted);
  assert_in_range(times.started, times.submitted, times.ended);
  assert_true(times.ended <= now_ns());
}

void times_bracket_what_happened_on_the_monotonic_clock(void **) {
  const Queue queue = make_queue(CPUDEV_QUEUE_PROFILING);
  const Event hold = make_user_event();
  uint64_t inside = 0;
  const uint64_t before = now_ns();
  const auto read_clock = [&] { assert_ok(cpudev_device_get_timestamps(root, &inside, nullptr)); };
  const Event event = call(queue, read_clock, {hold});
  const uint64_t held = now_ns();
  cpudev_event_times times;
  assert_fails(cpudev_event_get_times(event, &times), CPUDEV_ERROR_INVALID_OPERATION, "complete");
  succeed(hold);
  assert_ok(cpudev_event_wait(event));
  assert_ok(cpudev_event_get_times(event, &times));
  assert_in_range(held, times.queued, times.submitted);
  assert_in_range(inside, times.started, times.ended);
  check_times_are_ordered(event, before);
  assert_fails(cpudev_event_get_times(marker(make_queue()), &times), CPUDEV_ERROR_INVALID_OPERATION,
               "CPUDEV_QUEUE_PROFILING");
}

void every_kind_of_command_has_ordered_times(void **) {
  const Graph branches = make_graph();
  const Queue recorder = make_recorder(branches, CPUDEV_QUEUE_OUT_OF_ORDER);
  call(recorder, [] {});
  call(recorder, [] {});
  assert_ok(cpudev_graph_finalize(branches));
  const Queue queue = make_queue(CPUDEV_QUEUE_PROFILING);
  const uint64_t before = now_ns();
  const Event failed = failing_call(queue, "no");
  const Event events[] = {marker(queue), loop(queue, 0, 0, {}), replay(queue, branches),
                          call(queue, [] {}, {failed}), replay(queue, branches, {failed})};
  assert_fails(cpudev_queue_finish(queue), CPUDEV_ERROR_KERNEL_FAILED, "no");
  for (const Event &event : events) {
    check_times_are_ordered(event, before);
  }
}

void a_timed_wait_lasts_its_time_and_runs_no_work(void **) {
  const Event hold = make_user_event();
  const pthread_t waiter = pthread_self();
  const Event event =
      call(make_queue(), [&] { assert_false(pthread_equal(pthread_self(), waiter)); }, {hold});
  for (const uint64_t timeout : {0, 1, 3'000'000}) {
    const uint64_t before = now_ns();
    assert_fails(cpudev_event_wait_for(event, timeout), CPUDEV_ERROR_TIMEOUT, "not complete");
    assert_true(now_ns() - before >= timeout);
  }
  succeed(hold);
  assert_ok(cpudev_event_wait_for(event, UINT64_MAX));
  assert_ok(cpudev_event_wait_for(event, 0));
}

void every_waiter_wakes(void **) {
  const Queue queue = make_queue();
  for (int round = 0; round < 20; ++round) {
    const Event hold = make_user_event();
    bool ran = false;
    const Event event = call(queue, [&] { ran = true; }, {hold});
    on_new_threads(7, [&](uint32_t thread) {
      if (thread == 6) {
        succeed(hold);
      }
      assert_ok(thread % 3 == 0   ? cpudev_event_wait(event)
                : thread % 3 == 1 ? watch(event)
                                  : cpudev_queue_finish(queue));
      assert_true(ran);
    });
  }
}

void a_wait_outlasts_destructors_and_callbacks(void **) {
  const Queue queue = make_queue();
  const Event hold = make_user_event();
  Counter begun{0};
  uint32_t ended = 0;
  const auto dawdle = [&] {
    ++begun;
    linger();
    ++ended;
  };
  const Event event = call(queue, [owned = when_destroyed(dawdle)] {}, {hold});
  on_complete(event,
              [&, owned = when_destroyed(dawdle)](cpudev_status, const char *) { dawdle(); });
  succeed(hold);
  assert_true(eventually([&] { return begun >= 2; }));
  assert_ok(cpudev_event_wait(event));
  assert_int_equal(ended, 3);
}

void user_code_may_not_wait(void **) {
  const Queue queue = make_queue();
  const Event complete = marker(queue);
  Counter tries{0};
  const auto try_waiting = [&] {
    assert_false(cpudev_may_wait());
    assert_fails(cpudev_event_wait(complete), CPUDEV_ERROR_WAIT_FORBIDDEN, "wait");
    assert_fails(cpudev_event_wait_for(complete, 1), CPUDEV_ERROR_WAIT_FORBIDDEN, "wait");
    assert_fails(cpudev_queue_finish(queue), CPUDEV_ERROR_WAIT_FORBIDDEN, "wait");
    assert_ok(cpudev_event_wait_for(complete, 0));
    assert_ok(cpudev_parallel_for(root, 1, 0, count_items, &tries));
  };
  assert_ok(parallel_for(root, 1, 0, [&](uint64_t, uint64_t) { try_waiting(); }));
  const Kernel kernel =
      make_kernel([&](const cpudev_kernel_state &, uint64_t, uint64_t) { try_waiting(); });
  launch(queue, launch_of(kernel, 1));
  call(queue, [&, owned = when_destroyed(try_waiting)] { try_waiting(); });
  on_complete(marker(queue), [&](cpudev_status, const char *) { try_waiting(); });
  assert_ok(cpudev_queue_finish(queue));
  assert_int_equal(tries, 5);
  assert_true(cpudev_may_wait());
}

void a_user_event_is_signalled_once(void **) {
  const Event event = make_user_event();
  for (const cpudev_status gave_up : {CPUDEV_ERROR_TIMEOUT, CPUDEV_ERROR_WAIT_FORBIDDEN}) {
    assert_fails(cpudev_user_event_signal(event, gave_up, nullptr), CPUDEV_ERROR_INVALID_VALUE, "");
  }
  Counter winners{0};
  on_new_threads(4, [&](uint32_t) {
    const std::string reason = "the disk is on fire";
    const cpudev_status status =
        cpudev_user_event_signal(event, CPUDEV_ERROR_SYSTEM, reason.c_str());
    winners += status == CPUDEV_SUCCESS ? 1 : 0;
    assert_true(status == CPUDEV_SUCCESS || status == CPUDEV_ERROR_INVALID_OPERATION);
  });
  assert_int_equal(winners, 1);
  assert_fails(cpudev_event_wait(event), CPUDEV_ERROR_SYSTEM, "the disk is on fire");
  assert_fails(cpudev_user_event_signal(marker(make_queue()), CPUDEV_SUCCESS, nullptr),
               CPUDEV_ERROR_INVALID_OPERATION, "user event");
}

void callbacks_run_in_order_and_before_dependants(void **) {
  const Queue queue = make_queue();
  const Event hold = make_user_event();
  const Event event = call(queue, [] {}, {hold});
  std::string log;
  for (const char name : {'a', 'b', 'c'}) {
    on_complete(event, [&log, name](cpudev_status status, const char *message) {
      assert_int_equal(status, CPUDEV_SUCCESS);
      assert_string_equal(message, "");
      log += name;
      throw std::runtime_error("nobody is left to hear this");
    });
  }
  call(queue, [&] { log += 'd'; });
  succeed(hold);
  assert_ok(cpudev_queue_finish(queue));
  on_complete(event, [&](cpudev_status, const char *) { log += 'e'; });
  assert_string_equal(log.c_str(), "abcde");
}

void a_callback_may_submit_and_release(void **) {
  cpudev_queue queue;
  cpudev_event event;
  assert_ok(cpudev_queue_create(root, nullptr, &queue));
  const Event hold = make_user_event();
  const Event done = make_user_event();
  const cpudev_event after = hold;
  assert_ok(cpudev_queue_marker(queue, 1, &after, &event));
  on_complete(event, [&](cpudev_status, const char *) {
    on_complete(event, [](cpudev_status, const char *) {});
    const Event next = call(queue, [] {}, {event});
    assert_ok(cpudev_event_release(event));
    assert_ok(cpudev_queue_release(queue));
    on_complete(next, [&](cpudev_status, const char *) { succeed(done); });
  });
  succeed(hold);
  assert_ok(watch(done));
}

void a_callback_that_races_with_completion_runs_once(void **) {
  const Queue queue = make_queue();
  Counter counter{0};
  for (uint32_t round = 1; round <= 2000; ++round) {
    const Event event = call(queue, [] {});
    while (round % 8 == 0 && state_of(event) < CPUDEV_EVENT_RUNNING) {
      sched_yield();
    }
    assert_ok(cpudev_event_on_complete(event, count_completion, &counter, count_destruction));
    assert_ok(cpudev_event_wait(event));
    assert_int_equal(counter, 2 * round);
  }
}

void callbacks_tell_of_each_state_as_it_is_reached(void **) {
  const Graph graph = make_graph();
  Gate gate;
  for (int branch = 0; branch < 2; ++branch) {
    call(make_recorder(graph), [&] { gate.pass(); });
  }
  assert_ok(cpudev_graph_finalize(graph));
  for (const bool is_replay : {false, true}) {
    gate.reached = 0;
    gate.is_open = false;
    const Event hold = make_user_event();
    const Event event = is_replay ? replay(make_queue(), graph, {hold})
                                  : call(make_queue(), [&] { gate.pass(); }, {hold});
    Counter calls[CPUDEV_EVENT_COMPLETE + 1]{};
    const auto listen_to_all = [&] {
      for (cpudev_event_state state = CPUDEV_EVENT_SUBMITTED; state < std::size(calls); ++state) {
        assert_ok(cpudev_event_on_state(event, state, count_completion, &calls[state], nullptr));
      }
    };
    listen_to_all();
    assert_int_equal(calls[CPUDEV_EVENT_SUBMITTED] + calls[CPUDEV_EVENT_RUNNING], 0);
    succeed(hold);
    gate.await_arrival();
    listen_to_all();
    assert_int_equal(calls[CPUDEV_EVENT_SUBMITTED], 2);
    assert_int_equal(calls[CPUDEV_EVENT_RUNNING], 2);
    assert_int_equal(calls[CPUDEV_EVENT_COMPLETE], 0);
    gate.open();
    assert_ok(cpudev_event_wait(event));
    assert_int_equal(calls[CPUDEV_EVENT_RUNNING] + calls[CPUDEV_EVENT_COMPLETE], 4);
  }
}

void a_command_that_will_not_run_tells_every_callback_why(void **) {
  const auto keep = [](void *kept, cpudev_status status, const char *) {
    *static_cast<cpudev_status *>(kept) = status;
  };
  const Event hold = make_user_event();
  const Event doomed = call(make_queue(), must_not_run, {hold});
  cpudev_status told[3]{};
  assert_ok(cpudev_event_on_state(doomed, CPUDEV_EVENT_SUBMITTED, keep, &told[0], nullptr));
  assert_ok(cpudev_event_on_state(doomed, CPUDEV_EVENT_RUNNING, keep, &told[1], nullptr));
  assert_ok(cpudev_event_on_state(hold, CPUDEV_EVENT_RUNNING, keep, &told[2], nullptr));
  Counter destroyed{0};
  for (const cpudev_event_state bad : {0, 4}) {
    assert_fails(cpudev_event_on_state(hold, bad, count_completion, &destroyed, count_destruction),
                 CPUDEV_ERROR_INVALID_VALUE, "state");
  }
  assert_int_equal(destroyed, 2);
  assert_ok(cpudev_event_cancel(hold));
  assert_fails(cpudev_event_wait(doomed), CPUDEV_ERROR_DEPENDENCY_FAILED, "cancelled");
  assert_int_equal(told[0], CPUDEV_ERROR_DEPENDENCY_FAILED);
  assert_int_equal(told[1], CPUDEV_ERROR_DEPENDENCY_FAILED);
  assert_int_equal(told[2], CPUDEV_ERROR_CANCELLED);
}

void a_callback_that_races_with_the_start_is_not_put_off(void **) {
  const Queue queue = make_queue();
  for (int round = 0; round < 300; ++round) {
    Counter starts{0};
    const Event event = call(queue, [&] { assert_true(eventually([&] { return starts == 1; })); });
    sleep_us(round % 100);
    assert_ok(
        cpudev_event_on_state(event, CPUDEV_EVENT_RUNNING, count_completion, &starts, nullptr));
    assert_ok(cpudev_event_wait(event));
  }
}

} // namespace

int main(int argc, char **argv) {
  start(argc, argv);
  const CMUnitTest tests[] = {
      cmocka_unit_test(an_event_passes_through_its_states),
      cmocka_unit_test(times_bracket_what_happened_on_the_monotonic_clock),
      cmocka_unit_test(every_kind_of_command_has_ordered_times),
      cmocka_unit_test(a_timed_wait_lasts_its_time_and_runs_no_work),
      cmocka_unit_test(every_waiter_wakes),
      cmocka_unit_test(a_wait_outlasts_destructors_and_callbacks),
      cmocka_unit_test(user_code_may_not_wait),
      cmocka_unit_test(a_user_event_is_signalled_once),
      cmocka_unit_test(callbacks_run_in_order_and_before_dependants),
      cmocka_unit_test(a_callback_may_submit_and_release),
      cmocka_unit_test(a_callback_that_races_with_completion_runs_once),
      cmocka_unit_test(callbacks_tell_of_each_state_as_it_is_reached),
      cmocka_unit_test(a_command_that_will_not_run_tells_every_callback_why),
      cmocka_unit_test(a_callback_that_races_with_the_start_is_not_put_off),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
