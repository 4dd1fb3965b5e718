// The library leaves alone what the host owns: signals, locale, settings, threads and CPU time.
#include "harness/dispatch.hpp"
#include "harness/process.hpp"

#include <oneapi/tbb/global_control.h>

#include <array>
#include <clocale>
#include <csignal>
#include <locale>
#include <string>

using namespace harness;

namespace {

void do_some_of_everything() {
  on_threads_at_once(root, workers, [] {});
  auto desc = sized<cpudev_kernel_desc>();
  desc.local_memory_size = 1 << 10;
  desc.stack_size = 32 << 20;
  const Kernel kernel = make_kernel([](const auto &, uint64_t, uint64_t) {}, desc);
  assert_ok(watch(launch(make_queue(), launch_of(kernel, 1000))));
}

struct HostState {
  std::array<void (*)(int), NSIG> handlers{};
  std::array<int, NSIG> blocked{};
  std::string locale = setlocale(LC_ALL, nullptr);
  size_t tbb_threads =
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  size_t tbb_stack = tbb::global_control::active_value(tbb::global_control::thread_stack_size);

  HostState() {
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, nullptr, &mask);
    for (int number = 1; number < NSIG; ++number) {
      struct sigaction action{};
      sigaction(number, nullptr, &action);
      handlers[number] = action.sa_handler;
      blocked[number] = sigismember(&mask, number);
    }
  }
  bool operator==(const HostState &) const = default;
};

// This must come first, to see the library start.
void starting_changes_no_handler_locale_or_onetbb_setting(void **) {
  const HostState before;
  open_root();
  do_some_of_everything();
  assert_true(HostState() == before);
}

void messages_do_not_follow_the_locale(void **) {
  struct GermanNumbers : std::numpunct<char> {
    char do_thousands_sep() const override { return '.'; }
    char do_decimal_point() const override { return ','; }
    std::string do_grouping() const override { return "\3"; }
  };
  std::locale::global(std::locale(std::locale::classic(), new GermanNumbers));
  if (setlocale(LC_ALL, "de_DE.UTF-8") == nullptr) {
    print_message("de_DE.UTF-8 is not installed: only the C++ locale is German\n");
  }
  const HostState before;
  const auto body = [](void *, uint64_t, uint64_t) { return 1234567; };
  assert_fails(cpudev_parallel_for(root, 1, 0, body, nullptr), CPUDEV_ERROR_KERNEL_FAILED,
               "1234567");
  do_some_of_everything();
  assert_true(HostState() == before);
  std::locale::global(std::locale::classic());
}

void waits_survive_signals(void **) {
  static Counter interruptions;
  struct sigaction action{};
  action.sa_handler = [](int) { ++interruptions; };
  assert_int_equal(sigaction(SIGUSR1, &action, nullptr), 0);
  const Queue queue = make_queue();
  const Event hold = make_user_event();
  const Event event = call(queue, [] {}, {hold});
  const auto time_out = [&] {
    const uint64_t before = now_ns();
    assert_fails(cpudev_event_wait_for(make_user_event(), 20'000'000), CPUDEV_ERROR_TIMEOUT, "");
    assert_true(now_ns() - before >= 20'000'000);
    return watch(event);
  };
  const auto waiting_by = [&](const std::function<cpudev_status()> &wait) {
    return Thread([&, wait] {
      assert_ok(wait());
      assert_int_equal(state_of(event), CPUDEV_EVENT_COMPLETE);
    });
  };
  const Thread waiters[] = {waiting_by([&] { return cpudev_event_wait(event); }),
                            waiting_by([&] { return cpudev_queue_finish(queue); }),
                            waiting_by(time_out)};
  for (int round = 0; round < 100; ++round) {
    for (const Thread &waiter : waiters) {
      pthread_kill(waiter.id(), SIGUSR1);
    }
    sleep_us(300);
  }
  succeed(hold);
  assert_true(eventually([] { return interruptions != 0; }));
}

/// Whether this process, apart from the calling thread, stays off the CPUs for a while.
bool other_threads_sleep() {
  const auto others_ns = [] {
    timespec own{};
    timespec all{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &own);
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &all);
    return (all.tv_sec - own.tv_sec) * int64_t{1'000'000'000} + (all.tv_nsec - own.tv_nsec);
  };
  const int64_t before = others_ns();
  sleep_us(50'000);
  return others_ns() - before < 100'000;
}

void idle_workers_and_waiters_fall_asleep(void **) {
  do_some_of_everything();
  assert_true(eventually(other_threads_sleep));
  const Event hold = make_user_event();
  const Event held = call(make_queue(0, capped(root, 0, 20'000)), [] {}, {hold});
  const Thread waiter([&] { assert_ok(cpudev_event_wait(held)); });
  const Thread timed_waiter([&] { assert_ok(cpudev_event_wait_for(held, UINT64_MAX)); });
  assert_true(eventually(other_threads_sleep));
  succeed(hold);
}

void many_queues_and_devices_share_one_budget_of_threads(void **) {
  do_some_of_everything();
  const uint32_t threads_at_rest = thread_count();
  std::vector<Device> devices = single_cpu_parts();
  devices.push_back(capped(root, 0));
  // On an overloaded machine the helpers can look stuck, which rightly brings an extra thread.
  assert_true(eventually([&] {
    std::vector<Queue> queues;
    Counter running{0};
    Counter excesses{0};
    for (size_t i = 0; i < 64; ++i) {
      queues.push_back(make_queue(0, devices[i % devices.size()]));
      loop(queues.back(), 16, 1, [&](uint64_t, uint64_t) {
        // Even one CPU has a helper besides the waiter.
        excesses += ++running > std::max(workers, 2U) ? 1 : 0;
        sleep_us(100);
        --running;
      });
    }
    for (const Queue &queue : queues) {
      assert_ok(cpudev_queue_finish(queue));
    }
    return excesses == 0 && thread_count() <= threads_at_rest;
  }));
}

} // namespace

int main(int argc, char **argv) {
  configure(argc, argv);
  const CMUnitTest tests[] = {
      cmocka_unit_test(starting_changes_no_handler_locale_or_onetbb_setting),
      cmocka_unit_test(messages_do_not_follow_the_locale),
      cmocka_unit_test(waits_survive_signals),
      cmocka_unit_test(idle_workers_and_waiters_fall_asleep),
      cmocka_unit_test(many_queues_and_devices_share_one_budget_of_threads),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
