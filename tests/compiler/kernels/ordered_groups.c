/* The groups of a kernel that may wait start in order, whichever threads come to run them. */
#include <stdlib.h>

#include "compiler/kernels/support.h"

static const char chain[] =
    "kernel void k(volatile global int *turn) {"
    "  const int me = get_global_id(1) * get_global_size(0) + get_global_id(0);"
    "  while (*turn != me) {}"
    "  atomic_inc(turn);"
    "}";

/* Nobody helps by waiting, so one thread's share has no thread. */
static void a_chain_ends_while_the_host_only_sleeps(void **state) {
  (void)state;
  enum { WIDTH = 100, HEIGHT = 300 };
  assert_quiet(CC_TEXT(chain, "-o", "chain.so"));
  static int counter;
  int *turn = &counter;
  const cpudev_argument argument = CPUDEV_ARGUMENT(turn);
  const cpudev_launch launch = {.struct_size = sizeof launch,
                                .kernel = load_kernel("chain.so", "k"),
                                .flags = CPUDEV_LAUNCH_WHOLE_GROUPS,
                                .rank = 2,
                                .global_size = {WIDTH, HEIGHT},
                                .arguments = &argument,
                                .argument_count = 1};
  cpudev_queue queue;
  assert_ok(cpudev_queue_create(the_device(), NULL, &queue));
  for (int round = 0; round < 10; ++round) {
    cpudev_event done;
    counter = 0;
    assert_ok(cpudev_queue_launch(queue, &launch, 0, NULL, &done));
    assert_ok(cpudev_event_wait_for(done, UINT64_C(60000000000)));
    assert_int_equal(counter, WIDTH * HEIGHT);
    assert_ok(cpudev_event_release(done));
  }
  assert_ok(cpudev_queue_release(queue));
  assert_ok(cpudev_kernel_release(launch.kernel));
}

int main(void) {
  setenv("CPUDEV_NUM_THREADS", "2", 1);
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_chain_ends_while_the_host_only_sleeps)};
  return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
