// Commands advance however long others hold the helpers.
#include "harness/dispatch.hpp"
#include "harness/process.hpp"

using namespace harness;

namespace {

void check_that_another_queue_advances() {
  const Queue other = make_queue();
  for (int round = 0; round < 10; ++round) {
    Visits visits(1000);
    const auto visit = [&](uint64_t begin, uint64_t end) { visits.add(begin, end); };
    loop(other, 1000, 0, visit);
    assert_ok(watch(loop(other, 1000, 0, visit)));
    assert_true(visits.all(2));
  }
}

void long_commands_on_every_helper_stall_no_other_queue(void **) {
  Gate gate;
  std::vector<Event> held(workers + 2);
  for (Event &event : held) {
    event = call(make_queue(), [&] { gate.pass(); });
  }
  gate.await_arrival(workers + 2);
  check_that_another_queue_advances();
  gate.open();
  for (const Event &event : held) {
    assert_ok(cpudev_event_wait(event));
  }
}

void a_long_blocking_launch_stalls_no_queue(void **) {
  Gate gate;
  const Thread launcher([&] { on_threads_at_once(root, workers, [&] { gate.pass(); }); });
  gate.await_arrival(workers);
  check_that_another_queue_advances();
  gate.open();
}

void one_queue_of_long_commands_gets_only_one_more_thread(void **) {
  const uint32_t helpers = std::max(workers - 1, 1U);
  const Queue crowded = make_queue(CPUDEV_QUEUE_OUT_OF_ORDER);
  Gate gate;
  for (int i = 0; i < 100; ++i) {
    call(crowded, [&] { gate.pass(); });
  }
  gate.await_arrival(helpers + 1);
  check_that_another_queue_advances();
  assert_int_equal(gate.reached, helpers + 1);
  gate.open();
  assert_ok(cpudev_queue_finish(crowded));
}

void an_extra_thread_stays_with_its_queue(void **) {
  Gate gate;
  const Thread launcher([&] { on_threads_at_once(root, workers, [&] { gate.pass(); }); });
  gate.await_arrival(workers);
  const Event held = call(make_queue(), [&] { gate.pass(); });
  const Queue queue = make_queue();
  const Event follower = call(make_queue(), [&] { gate.pass(); }, {call(queue, [] {})});
  gate.await_arrival(workers + 2);
  assert_ok(watch(call(queue, [] {})));
  gate.open();
  assert_ok(cpudev_event_wait(held));
  assert_ok(cpudev_event_wait(follower));
}

void host_functions_that_may_wait_do_not_starve_each_other(void **) {
  const Queue queue = make_queue(CPUDEV_QUEUE_OUT_OF_ORDER | CPUDEV_QUEUE_CALLS_MAY_WAIT);
  const Event all_here = make_user_event();
  Counter arrived{0};
  for (uint32_t i = 0; i < workers + 3; ++i) {
    call(queue, [&] {
      assert_ok(cpudev_event_wait(call(make_queue(), [] { assert_false(cpudev_may_wait()); })));
      if (++arrived == workers + 3) {
        succeed(all_here);
      }
      assert_ok(watch(all_here));
    });
  }
  loop(queue, 1, 0, [](uint64_t, uint64_t) { assert_false(cpudev_may_wait()); });
  assert_ok(watch(marker(queue)));
  assert_ok(cpudev_queue_finish(queue));
}

} // namespace

int main(int argc, char **argv) {
  start(argc, argv);
  const CMUnitTest tests[] = {
      cmocka_unit_test(long_commands_on_every_helper_stall_no_other_queue),
      cmocka_unit_test(a_long_blocking_launch_stalls_no_queue),
      cmocka_unit_test(one_queue_of_long_commands_gets_only_one_more_thread),
      cmocka_unit_test(an_extra_thread_stays_with_its_queue),
      cmocka_unit_test(host_functions_that_may_wait_do_not_starve_each_other),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
