// When commands run: queue order, wait lists, markers and barriers, and on whose thread.
#include "harness/dispatch.hpp"
#include "harness/process.hpp"

using namespace harness;

namespace {

void an_in_order_queue_runs_commands_one_after_another(void **) {
  const Queue queue = make_queue();
  std::vector<uint32_t> values(5000);
  for (uint32_t step = 0; step < 300; ++step) {
    // Each step reads from the other end, which another thread is likely to have written.
    loop(queue, values.size(), 0, [&values, step](uint64_t begin, uint64_t end) {
      for (uint64_t i = begin; i < end; ++i) {
        assert_int_equal(values[step % 2 == 0 ? i : values.size() - 1 - i]++, step);
      }
    });
  }
  assert_ok(cpudev_queue_finish(queue));
  assert_true(values == std::vector<uint32_t>(5000, 300));
}

void a_held_command_holds_an_in_order_queue_only(void **) {
  for (const cpudev_queue_flags flags : both_kinds) {
    const Queue queue = make_queue(flags);
    const Event hold = make_user_event();
    const Event held = call(queue, [] {}, {hold});
    const Event later = call(queue, [] {});
    if (flags == CPUDEV_QUEUE_OUT_OF_ORDER) {
      assert_ok(cpudev_event_wait(later));
    } else {
      linger();
      assert_int_equal(state_of(later), CPUDEV_EVENT_QUEUED);
    }
    assert_int_equal(state_of(held), CPUDEV_EVENT_QUEUED);
    succeed(hold);
    assert_ok(cpudev_queue_finish(queue));
    assert_int_equal(state_of(held), CPUDEV_EVENT_COMPLETE);
    assert_int_equal(state_of(later), CPUDEV_EVENT_COMPLETE);
  }
}

void independent_commands_run_on_every_worker_at_once(void **) {
  const Queue queue = make_queue(CPUDEV_QUEUE_OUT_OF_ORDER);
  Rendezvous all{workers};
  for (uint32_t i = 0; i < workers; ++i) {
    call(queue, [&] { all.meet(); });
  }
  assert_ok(cpudev_queue_finish(queue));
}

void a_waiter_joins_a_loop_that_a_helper_began(void **) {
  const Queue queue = make_queue();
  Rendezvous all{workers};
  const auto meet = [](void *rendezvous, uint64_t, uint64_t) {
    static_cast<Rendezvous *>(rendezvous)->meet();
    return 0;
  };
  assert_ok(cpudev_queue_parallel_for(queue, workers, 1, meet, &all, nullptr, 0, nullptr, nullptr));
  assert_true(eventually([&] { return all.arrived != 0; }));
  assert_ok(cpudev_queue_finish(queue));
}

void wait_lists_order_commands_across_queues_and_devices(void **) {
  std::vector<Queue> queues;
  queues.push_back(make_queue());
  queues.push_back(make_queue(CPUDEV_QUEUE_OUT_OF_ORDER, capped(root, 1)));
  for (const Device &part : single_cpu_parts()) {
    queues.push_back(make_queue(0, part));
  }
  uint32_t steps = 0;
  Event previous = marker(queues[0]);
  for (uint32_t i = 0; i < 200; ++i) {
    previous = call(queues[i % queues.size()], [&steps, i] { assert_int_equal(steps++, i); },
                    {previous, previous});
  }
  assert_ok(cpudev_event_wait(previous));
  assert_int_equal(steps, 200);
}

void a_marker_follows_its_list_or_else_the_whole_queue(void **) {
  const Queue queue = make_queue(CPUDEV_QUEUE_OUT_OF_ORDER);
  const Event hold = make_user_event();
  call(queue, [] {}, {hold});
  const Event free = call(queue, [] {});
  const Event of_all = marker(queue);
  const Event of_all_again = marker(queue);
  assert_ok(cpudev_event_wait(marker(queue, {free})));
  assert_ok(cpudev_event_wait(call(queue, [] {})));
  assert_int_equal(state_of(of_all), CPUDEV_EVENT_QUEUED);
  assert_int_equal(state_of(of_all_again), CPUDEV_EVENT_QUEUED);
  succeed(hold);
  assert_ok(cpudev_event_wait(of_all_again));
}

void a_barrier_separates_earlier_commands_from_later(void **) {
  const Queue queue = make_queue(CPUDEV_QUEUE_OUT_OF_ORDER);
  constexpr uint32_t width = 100;
  Counter done{0};
  for (uint32_t phase = 0; phase < 10; ++phase) {
    for (uint32_t i = 0; i < width; ++i) {
      call(queue, [&done, phase] { assert_int_equal(done++ / width, phase); });
    }
    barrier(queue);
  }
  assert_ok(cpudev_queue_finish(queue));
  assert_int_equal(done, 10 * width);
}

void a_barrier_with_a_list_waits_for_that_list_and_earlier_barriers(void **) {
  const Queue queue = make_queue(CPUDEV_QUEUE_OUT_OF_ORDER);
  const Event unlisted = make_user_event();
  const Event listed = make_user_event();
  const Event bystander = call(queue, [] {}, {unlisted});
  barrier(queue, {listed});
  barrier(queue, {marker(make_queue())});
  const Event later = call(queue, [] {});
  linger();
  assert_int_equal(state_of(later), CPUDEV_EVENT_QUEUED);
  succeed(listed);
  assert_ok(cpudev_event_wait(later));
  succeed(unlisted);
  assert_ok(cpudev_queue_finish(queue));
  assert_int_equal(state_of(bystander), CPUDEV_EVENT_COMPLETE);
}

void commands_advance_with_nobody_waiting(void **) {
  for (const uint32_t spin_us : {0U, CPUDEV_SPIN_NONE}) {
    const Queue queue = make_queue(0, capped(root, 0, spin_us));
    uint64_t seed = 1;
    // The pauses catch helpers as they spin, sleep and leave.
    for (int round = 0; round < 150; ++round) {
      const Event event = call(queue, [] {});
      assert_ok(round % 3 == 0 ? cpudev_event_wait(event) : watch(event));
      sleep_us(next_random(&seed) % 300);
    }
  }
}

void a_waiter_runs_no_unrelated_command(void **) {
  const Queue queue = make_queue(CPUDEV_QUEUE_OUT_OF_ORDER);
  const pthread_t waiter = pthread_self();
  Gate gate;
  Event last;
  const auto add_unrelated = [&](const WaitList &after) {
    const auto body = [&] {
      assert_false(pthread_equal(pthread_self(), waiter));
      gate.pass();
    };
    call(queue, body, after);
  };
  // More than there are helpers, so that the wait ends only if the waiter does its own work.
  for (uint32_t i = 0; i < workers + 2; ++i) {
    add_unrelated({});
  }
  gate.await_arrival(workers > 1 ? workers - 1 : 1);
  const Event first = call(queue, [] {});
  add_unrelated({first});
  last = call(queue, [] {}, {call(queue, [] {}, {first}), call(queue, [] {}, {first})});
  add_unrelated({last});
  assert_ok(cpudev_event_wait(last));
  gate.open();
  assert_ok(watch(marker(queue)));
}

void threads_share_a_queue(void **) {
  for (const cpudev_queue_flags flags : both_kinds) {
    const Queue queue = make_queue(flags);
    Counter running{0};
    on_new_threads(5, [&](uint32_t) {
      Counter done{0};
      for (uint32_t i = 1; i <= 500; ++i) {
        call(queue, [&] {
          assert_true(running++ == 0 || flags == CPUDEV_QUEUE_OUT_OF_ORDER);
          --running;
          ++done;
        });
        if (i % 50 == 0) {
          assert_ok(cpudev_queue_finish(queue));
          assert_int_equal(done, i);
        }
      }
    });
  }
}

void a_queue_keeps_to_its_thread_cap(void **) {
  auto options = sized<cpudev_queue_options>();
  options.max_threads = 2;
  Queue queue;
  assert_ok(cpudev_queue_create(root, &options, queue.out()));
  Counter running{0};
  assert_ok(cpudev_event_wait(loop(queue, 200, 1, [&](uint64_t, uint64_t) {
    assert_true(++running <= 2);
    sleep_us(100);
    --running;
  })));
}

void work_outlives_every_handle_that_it_uses(void **) {
  Counter groups{0};
  Counter destroyed{0};
  const Event hold = make_user_event();
  {
    const Kernel kernel = make_kernel(
        [&](const cpudev_kernel_state &, uint64_t first, uint64_t end) { groups += end - first; });
    cpudev_launch what = launch_of(kernel, 100, 1);
    what.keep_alive = &destroyed;
    what.destroy = count_destruction;
    launch(make_queue(0, capped(root, 2)), what, {hold});
  }
  assert_int_equal(destroyed, 0);
  succeed(hold);
  assert_true(eventually([&] { return destroyed == 1; }));
  assert_int_equal(groups, 100);
}

} // namespace

int main(int argc, char **argv) {
  start(argc, argv);
  const CMUnitTest tests[] = {
      cmocka_unit_test(an_in_order_queue_runs_commands_one_after_another),
      cmocka_unit_test(a_held_command_holds_an_in_order_queue_only),
      cmocka_unit_test(independent_commands_run_on_every_worker_at_once),
      cmocka_unit_test(a_waiter_joins_a_loop_that_a_helper_began),
      cmocka_unit_test(wait_lists_order_commands_across_queues_and_devices),
      cmocka_unit_test(a_marker_follows_its_list_or_else_the_whole_queue),
      cmocka_unit_test(a_barrier_separates_earlier_commands_from_later),
      cmocka_unit_test(a_barrier_with_a_list_waits_for_that_list_and_earlier_barriers),
      cmocka_unit_test(commands_advance_with_nobody_waiting),
      cmocka_unit_test(a_waiter_runs_no_unrelated_command),
      cmocka_unit_test(threads_share_a_queue),
      cmocka_unit_test(a_queue_keeps_to_its_thread_cap),
      cmocka_unit_test(work_outlives_every_handle_that_it_uses),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
