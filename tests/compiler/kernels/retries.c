/* Compare-exchange loops in vector code lose no update, and give each work-item its own result. */
#include "compiler/kernels/support.h"

static const char source[] = CC_TESTS_DIR "/retries.cl";

enum { GROUP = 75, ITEMS = 400 * GROUP };

static float words[18];
static float tickets[ITEMS];
static float fifths[ITEMS];

static void launch(const char *name) {
  float *const buffers[] = {memset(words, 0, sizeof words), tickets, fifths};
  const cpudev_argument arguments[] = {CPUDEV_ARGUMENT(buffers[0]), CPUDEV_ARGUMENT(buffers[1]),
                                       CPUDEV_ARGUMENT(buffers[2])};
  const cpudev_launch range = {.struct_size = sizeof range,
                               .kernel = load_kernel("retries.so", name),
                               .rank = 1,
                               .global_size = {ITEMS},
                               .local_size = {GROUP},
                               .arguments = arguments,
                               .argument_count = 3};
  assert_ok(cpudev_device_launch(the_device(), &range));
  assert_ok(cpudev_kernel_release(range.kernel));
}

/* Marks `ticket`, which must be below `count` and not yet drawn. */
static void draw(bool *drawn, float ticket, int count) {
  assert_in_range((int)ticket, 0, count - 1);
  assert_false(drawn[(int)ticket]);
  drawn[(int)ticket] = true;
}

static void updates_of_a_buffer_all_count(void **state) {
  (void)state;
  launch("updates");
  assert_int_equal((int)words[0], ITEMS / 3 * 2);
  assert_int_equal((int)words[1], ITEMS / 3 * 2);
  assert_int_equal((int)words[2], ITEMS - 1);
  for (int fifth = 0; fifth < 5; ++fifth) {
    assert_int_equal((int)words[3 + fifth], ITEMS / 5);
    assert_int_equal((int)words[8 + fifth], ITEMS / 5);
    assert_int_equal((int)words[13 + fifth], ITEMS - 5 + fifth);
  }
  static bool drawn[6][ITEMS];
  for (int item = 0; item < ITEMS; ++item) {
    draw(drawn[item % 5], fifths[item], ITEMS / 5);
    if (item % 3 != 1) {
      draw(drawn[5], tickets[item], ITEMS / 3 * 2);
    }
  }
}

static void updates_of_local_memory_all_count(void **state) {
  (void)state;
  launch("local_updates");
  for (int fifth = 0; fifth < 5; ++fifth) {
    assert_int_equal((int)words[fifth], ITEMS / 5);
  }
  static bool drawn[ITEMS / GROUP][5][GROUP / 5];
  for (int item = 0; item < ITEMS; ++item) {
    draw(drawn[item / GROUP][item % 5], fifths[item], GROUP / 5);
  }
}

static int set_up(void **state) {
  if (enter_scratch_folder(state) != 0) {
    return 1;
  }
  const outcome build = CC(source, "-g", "--width", "16", "--remarks", "-o", "retries.so");
  assert_logs(build, 0, "kernel 'updates': vectorized");
  assert_logs(build, 0, "kernel 'local_updates': vectorized");
  return 0;
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(updates_of_a_buffer_all_count),
      cmocka_unit_test(updates_of_local_memory_all_count),
  };
  return cmocka_run_group_tests(tests, set_up, leave_scratch_folder);
}
