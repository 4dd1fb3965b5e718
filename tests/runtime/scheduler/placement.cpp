// Where work runs: a sub-device's stays on its CPUs, and every thread gets its own mask back.
#include "harness/dispatch.hpp"
#include "harness/process.hpp"

using namespace harness;

namespace {

Cpus all_cpus;

struct Part {
  Device device;
  Cpus cpus;

  void check_thread() const { assert_true(cpus_of_this_thread() == cpus); }
};

/// Two sub-devices of one CPU each. Skips the test where there are none.
std::vector<Part> two_parts() {
  if (single_cpu_parts().empty()) {
    skip();
  }
  std::vector<Device> devices = single_cpu_parts();
  std::vector<Part> parts;
  for (const size_t i : {0, 1}) {
    cpudev_cpu cpu;
    assert_ok(
        cpudev_device_get_info(devices[i], CPUDEV_DEVICE_INFO_CPUS, sizeof cpu, &cpu, nullptr));
    parts.push_back({std::move(devices[i]), {cpu.os_index}});
  }
  return parts;
}

void check_that_root_threads_have_every_cpu() {
  on_threads_at_once(root, workers, [] { assert_true(cpus_of_this_thread() == all_cpus); });
}

// This must come first, to be the one that starts the threads.
void helpers_do_not_inherit_the_mask_of_the_thread_that_starts_them(void **) {
  const std::vector<Part> parts = two_parts();
  const pthread_t caller = pthread_self();
  const auto check_helper = [&] {
    assert_true(pthread_equal(pthread_self(), caller) || cpus_of_this_thread() == all_cpus);
  };
  assert_ok(parallel_for(parts[0].device, 1, 0, [&](uint64_t, uint64_t) {
    on_threads_at_once(root, workers, check_helper);
  }));
}

void work_stays_on_its_cpus_whatever_the_callers_mask(void **) {
  const std::vector<Part> parts = two_parts();
  const Part &part = parts[0];
  const auto check_range = [&](uint64_t, uint64_t) { part.check_thread(); };
  const Kernel kernel = make_kernel([&](const auto &, uint64_t, uint64_t) { part.check_thread(); });
  const cpudev_launch what = launch_of(kernel, 100, 1);
  const Queue queue = make_queue(0, capped(part.device, 1));
  for (const Cpus &mask : {all_cpus, parts[0].cpus, parts[1].cpus}) {
    const Thread caller([&] {
      pin_this_thread(mask);
      for (int round = 0; round < 10; ++round) {
        assert_ok(parallel_for(part.device, round % 2 == 0 ? 1 : 1000, 0, check_range));
        assert_ok(cpudev_device_launch(part.device, &what));
        assert_ok(cpudev_event_wait(call(queue, [&] { part.check_thread(); })));
        assert_ok(watch(loop(queue, 100, 1, check_range)));
        assert_fails(cpudev_event_wait(failing_call(queue, "no")), CPUDEV_ERROR_KERNEL_FAILED, "");
        assert_true(cpus_of_this_thread() == mask);
      }
    });
  }
  check_that_root_threads_have_every_cpu();
}

void a_chain_and_a_graph_move_from_device_to_device(void **) {
  const std::vector<Part> parts = two_parts();
  for (const bool is_recorded : {false, true}) {
    const Graph graph = is_recorded ? make_graph() : Graph();
    const Queue queues[] = {make_recorder(graph, 0, parts[0].device),
                            make_recorder(graph, 0, parts[1].device), make_recorder(graph)};
    const Cpus masks[] = {parts[0].cpus, parts[1].cpus, all_cpus};
    Event last = marker(queues[0]);
    for (int i = 0; i < 60; ++i) {
      last = call(queues[i % 3], [&, i] { assert_true(cpus_of_this_thread() == masks[i % 3]); },
                  {last});
    }
    if (is_recorded) {
      assert_ok(cpudev_graph_finalize(graph));
      last = replay(make_queue(0, parts[1].device), graph);
    }
    assert_ok(cpudev_event_wait(last));
    assert_true(cpus_of_this_thread() == all_cpus);
  }
}

void a_loop_on_one_part_may_run_one_on_another(void **) {
  const std::vector<Part> parts = two_parts();
  const auto body = [&](uint64_t, uint64_t) {
    assert_ok(
        parallel_for(parts[1].device, 10, 1, [&](uint64_t, uint64_t) { parts[1].check_thread(); }));
    parts[0].check_thread();
  };
  assert_ok(parallel_for(parts[0].device, 3, 1, body));
  assert_ok(watch(loop(make_queue(0, parts[0].device), 3, 1, body)));
}

void a_caller_moves_there_itself_when_every_helper_is_busy(void **) {
  const std::vector<Part> parts = two_parts();
  const Queue queue = make_queue(CPUDEV_QUEUE_OUT_OF_ORDER);
  Gate gate;
  for (uint32_t i = 1; i < workers; ++i) {
    call(queue, [&] { gate.pass(); });
  }
  gate.await_arrival(workers - 1);
  pin_this_thread(parts[1].cpus);
  assert_ok(
      parallel_for(parts[0].device, 10, 1, [&](uint64_t, uint64_t) { parts[0].check_thread(); }));
  parts[1].check_thread();
  pin_this_thread(all_cpus);
  gate.open();
  assert_ok(cpudev_queue_finish(queue));
}

} // namespace

int main(int argc, char **argv) {
  start(argc, argv);
  all_cpus = cpus_of_this_thread();
  const CMUnitTest tests[] = {
      cmocka_unit_test(helpers_do_not_inherit_the_mask_of_the_thread_that_starts_them),
      cmocka_unit_test(work_stays_on_its_cpus_whatever_the_callers_mask),
      cmocka_unit_test(a_chain_and_a_graph_move_from_device_to_device),
      cmocka_unit_test(a_loop_on_one_part_may_run_one_on_another),
      cmocka_unit_test(a_caller_moves_there_itself_when_every_helper_is_busy),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
