// Failure and cancellation: where they land, what they stop, and what goes on.
#include "harness/dispatch.hpp"

#include <cstring>
#include <stdexcept>

using namespace harness;

namespace {

void failure_passes_along_wait_lists_alone(void **) {
  for (const cpudev_queue_flags flags : both_kinds) {
    const Queue queue = make_queue(flags);
    const Event failed = failing_call(queue, "first cause");
    const Event dependant = call(queue, must_not_run, {failed});
    const Event indirect = call(make_queue(), must_not_run, {marker(queue, {dependant})});
    const Event fence = barrier(queue);
    bool ran = false;
    const Event later = call(queue, [&] { ran = true; });
    assert_fails(cpudev_event_wait(indirect), CPUDEV_ERROR_DEPENDENCY_FAILED, "first cause");
    assert_fails(cpudev_event_wait(dependant), CPUDEV_ERROR_DEPENDENCY_FAILED, "first cause");
    assert_fails(cpudev_event_wait_for(failed, 0), CPUDEV_ERROR_KERNEL_FAILED, "first cause");
    assert_ok(cpudev_event_wait(fence));
    assert_ok(cpudev_event_wait(later));
    assert_true(ran);
    assert_fails(watch(call(queue, must_not_run, {later, failed})), CPUDEV_ERROR_DEPENDENCY_FAILED,
                 "first cause");
  }
}

void finish_reports_the_first_failure_once(void **) {
  const Queue queue = make_queue();
  assert_ok(cpudev_queue_finish(queue));
  failing_call(queue, "one");
  failing_call(queue, "two");
  assert_fails(cpudev_queue_finish(queue), CPUDEV_ERROR_KERNEL_FAILED, "one");
  assert_ok(cpudev_queue_finish(queue));
  failing_call(queue, "three");
  assert_fails(cpudev_queue_finish(queue), CPUDEV_ERROR_KERNEL_FAILED, "three");
}

void an_exception_from_a_kernel_lands_on_its_event(void **) {
  // The second runs on a stack that the library supplies.
  for (const uint64_t stack_size : {0, 32 << 20}) {
    auto desc = sized<cpudev_kernel_desc>();
    desc.name = "invert";
    desc.stack_size = stack_size;
    const Kernel kernel = make_kernel(
        [](const cpudev_kernel_state &, uint64_t, uint64_t end) {
          if (end == 100) {
            throw std::domain_error("singular");
          }
        },
        desc);
    const Event event = launch(make_queue(), launch_of(kernel, 100, 1));
    assert_fails(watch(event), CPUDEV_ERROR_KERNEL_FAILED, "singular");
    assert_fails(cpudev_event_wait(event), CPUDEV_ERROR_KERNEL_FAILED, "invert");
  }
}

void a_failed_user_event_fails_dependants_whose_callbacks_and_destructors_run_once(void **) {
  const Queue queue = make_queue();
  const Event hold = make_user_event();
  const cpudev_event after = hold;
  Counter destroyed{0};
  uint32_t told = 0;
  Event dependant;
  assert_ok(cpudev_queue_call(queue, count_call, &destroyed, count_destruction, 1, &after,
                              dependant.out()));
  on_complete(dependant, [&](cpudev_status status, const char *message) {
    assert_int_equal(status, CPUDEV_ERROR_DEPENDENCY_FAILED);
    assert_non_null(strstr(message, "no input"));
    ++told;
  });
  assert_ok(cpudev_user_event_signal(hold, CPUDEV_ERROR_NOT_FOUND, "no input"));
  assert_fails(cpudev_queue_finish(queue), CPUDEV_ERROR_DEPENDENCY_FAILED, "no input");
  assert_int_equal(destroyed, 1);
  assert_int_equal(told, 1);
  assert_ok(cpudev_event_wait(call(queue, [] {})));
}

void a_failed_dependant_still_waits_for_the_rest_of_its_list(void **) {
  const Queue queue = make_queue(CPUDEV_QUEUE_OUT_OF_ORDER);
  const Event hold = make_user_event();
  const Event failed = failing_call(queue, "no");
  const Event dependant = call(queue, must_not_run, {failed, hold});
  assert_fails(cpudev_event_wait(failed), CPUDEV_ERROR_KERNEL_FAILED, "no");
  assert_int_equal(state_of(dependant), CPUDEV_EVENT_QUEUED);
  succeed(hold);
  assert_fails(cpudev_event_wait(dependant), CPUDEV_ERROR_DEPENDENCY_FAILED, "no");
}

void dropping_an_unsignalled_user_event_cancels_it(void **) {
  Event hold = make_user_event();
  const Event dependant = call(make_queue(), must_not_run, {hold});
  assert_ok(cpudev_event_retain(hold));
  assert_ok(cpudev_event_release(hold));
  assert_int_equal(state_of(hold), CPUDEV_EVENT_SUBMITTED);
  hold.reset();
  assert_fails(watch(dependant), CPUDEV_ERROR_DEPENDENCY_FAILED, "released");
}

void a_cancelled_command_keeps_its_place_and_never_runs(void **) {
  const Queue queue = make_queue();
  const Event hold = make_user_event();
  const Event first = call(queue, [] {}, {hold});
  const Event cancelled = call(queue, must_not_run);
  const Event dependant = call(queue, must_not_run, {cancelled});
  const Event later = call(queue, [] {});
  assert_ok(cpudev_event_cancel(cancelled));
  assert_ok(cpudev_event_cancel(cancelled));
  linger();
  assert_int_equal(state_of(cancelled), CPUDEV_EVENT_QUEUED);
  succeed(hold);
  assert_ok(cpudev_event_wait(later));
  assert_fails(cpudev_event_wait(cancelled), CPUDEV_ERROR_CANCELLED, "cancelled");
  assert_fails(cpudev_event_wait(dependant), CPUDEV_ERROR_DEPENDENCY_FAILED, "cancelled");
  assert_ok(cpudev_event_cancel(first));
  assert_ok(cpudev_event_wait(first));
}

void a_cancelled_user_event_fails_at_once(void **) {
  const Event event = make_user_event();
  assert_ok(cpudev_event_cancel(event));
  assert_fails(cpudev_event_wait_for(event, 0), CPUDEV_ERROR_CANCELLED, "cancelled");
  assert_fails(cpudev_user_event_signal(event, CPUDEV_SUCCESS, nullptr),
               CPUDEV_ERROR_INVALID_OPERATION, "complete");
}

void cancelling_a_running_launch_stops_groups_that_have_not_begun(void **) {
  const Queue queue = make_queue();
  Gate gate;
  std::atomic<bool> is_quick{true};
  const Kernel kernel = make_kernel([&](const cpudev_kernel_state &state, uint64_t first,
                                        uint64_t end) {
    for (cpudev_group g = cpudev_groups(&state, first, end); !is_quick && cpudev_next_group(&g);) {
      gate.pass();
      assert_true(cpudev_cancelled(&state));
    }
  });
  for (int round = 0; round < 20; ++round) {
    assert_ok(cpudev_event_wait(launch(queue, launch_of(kernel, 10'000, 1))));
  }
  is_quick = false;
  const Event event = launch(queue, launch_of(kernel, 10'000, 1));
  gate.await_arrival();
  assert_ok(cpudev_event_cancel(event));
  assert_int_equal(state_of(event), CPUDEV_EVENT_RUNNING);
  gate.open();
  assert_fails(cpudev_event_wait(event), CPUDEV_ERROR_CANCELLED, "cancelled");
  assert_in_range(gate.reached, 1, workers);
}

void a_cancelled_loop_begins_no_further_range(void **) {
  const Queue queue = make_queue();
  const auto body = [](void *gate, uint64_t, uint64_t) {
    if (gate != nullptr) {
      static_cast<Gate *>(gate)->pass();
    }
    return 0;
  };
  // The second time, the library expects the loop to be quick.
  for (const int quick_rounds : {0, 100}) {
    for (int round = 0; round < quick_rounds; ++round) {
      assert_ok(cpudev_queue_parallel_for(queue, 1000, 1, body, {}, {}, 0, nullptr, nullptr));
    }
    Gate gate;
    Event event;
    assert_ok(cpudev_queue_parallel_for(queue, 1000, 1, body, &gate, {}, 0, nullptr, event.out()));
    gate.await_arrival();
    assert_ok(cpudev_event_cancel(event));
    gate.open();
    assert_fails(cpudev_event_wait(event), CPUDEV_ERROR_CANCELLED, "cancelled");
    assert_in_range(gate.reached, 1, workers);
  }
}

} // namespace

int main(int argc, char **argv) {
  start(argc, argv);
  const CMUnitTest tests[] = {
      cmocka_unit_test(failure_passes_along_wait_lists_alone),
      cmocka_unit_test(finish_reports_the_first_failure_once),
      cmocka_unit_test(an_exception_from_a_kernel_lands_on_its_event),
      cmocka_unit_test(
          a_failed_user_event_fails_dependants_whose_callbacks_and_destructors_run_once),
      cmocka_unit_test(a_failed_dependant_still_waits_for_the_rest_of_its_list),
      cmocka_unit_test(dropping_an_unsignalled_user_event_cancels_it),
      cmocka_unit_test(a_cancelled_command_keeps_its_place_and_never_runs),
      cmocka_unit_test(a_cancelled_user_event_fails_at_once),
      cmocka_unit_test(cancelling_a_running_launch_stops_groups_that_have_not_begun),
      cmocka_unit_test(a_cancelled_loop_begins_no_further_range),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
