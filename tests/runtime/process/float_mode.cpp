// Kernels run in the default IEEE mode whatever the caller's is, and the caller keeps its own.
#include "harness/dispatch.hpp"

#include <cfenv>
#include <cfloat>

using namespace harness;

namespace {

/// What arithmetic shows of this thread's mode.
struct Mode {
  bool rounds_up;
  bool flushes;

  bool operator==(const Mode &) const = default;
};

constexpr Mode ieee{false, false};

Mode observed_mode() {
  volatile float value = 1;
  value = value + FLT_EPSILON / 4;
  const bool rounds_up = value > 1;
  value = FLT_MIN;
  value = value / 4;
  return {rounds_up, value == 0};
}

void check_that_work_gets_ieee() {
  const Mode own = observed_mode();
  const auto check_and_spoil = [] {
    assert_true(observed_mode() == ieee);
    fesetround(FE_UPWARD);
  };
  on_threads_at_once(root, workers, check_and_spoil);
  on_threads_at_once(root, workers, check_and_spoil);
  // Often enough that the library also treats it as a quick loop.
  for (int round = 0; round < 10; ++round) {
    assert_ok(parallel_for(root, 64, 0,
                           [](uint64_t, uint64_t) { assert_true(observed_mode() == ieee); }));
  }
  if (cpudev_may_wait()) {
    const Queue queue = make_queue();
    call(queue, check_and_spoil);
    call(queue, check_and_spoil);
    assert_ok(cpudev_queue_finish(queue));
  }
  assert_true(observed_mode() == own);
}

void rounding_passes_neither_into_work_nor_out_of_it(void **) {
  fesetround(FE_UPWARD);
  assert_true(observed_mode().rounds_up);
  check_that_work_gets_ieee();
  fesetround(FE_TONEAREST);
  check_that_work_gets_ieee();
}

void flush_to_zero_holds_for_that_launch_alone(void **) {
#if !defined(__x86_64__) && !defined(__aarch64__)
  skip();
#endif
  Rendezvous all{workers};
  const Kernel everywhere = make_kernel([&](const auto &, uint64_t, uint64_t) {
    all.meet();
    assert_true(observed_mode().flushes);
  });
  cpudev_launch what = launch_of(everywhere, workers, 1);
  what.flags = CPUDEV_LAUNCH_FLUSH_TO_ZERO;
  assert_ok(cpudev_event_wait(launch(make_queue(), what)));
  assert_true(observed_mode() == ieee);

  const Kernel caller = make_kernel([](const auto &, uint64_t, uint64_t) {
    assert_true(observed_mode().flushes);
    check_that_work_gets_ieee();
  });
  what.kernel = caller;
  what.global_size[0] = 1;
  assert_ok(cpudev_device_launch(root, &what));
  assert_true(observed_mode() == ieee);
}

void a_kernel_library_cannot_change_the_mode_as_it_loads(void **) {
  cpudev_program program;
  assert_ok(cpudev_program_load_file(root, GUEST_LIBRARY, &program));
  assert_true(observed_mode() == ieee);
  assert_ok(cpudev_program_release(program));
  assert_true(observed_mode() == ieee);
}

void the_callers_exception_flags_survive(void **) {
  fesetround(FE_UPWARD);
  feraiseexcept(FE_DIVBYZERO);
  assert_ok(parallel_for(root, 1, 0, [](uint64_t, uint64_t) {}));
  const int raised = fetestexcept(FE_DIVBYZERO);
  fesetenv(FE_DFL_ENV);
  assert_int_equal(raised, FE_DIVBYZERO);
}

} // namespace

int main(int argc, char **argv) {
  start(argc, argv);
  const CMUnitTest tests[] = {
      cmocka_unit_test(rounding_passes_neither_into_work_nor_out_of_it),
      cmocka_unit_test(flush_to_zero_holds_for_that_launch_alone),
      cmocka_unit_test(a_kernel_library_cannot_change_the_mode_as_it_loads),
      cmocka_unit_test(the_callers_exception_flags_survive),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
