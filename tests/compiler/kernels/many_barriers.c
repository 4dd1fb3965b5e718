/* Kernels of so many barriers that regions are added, and uniform values go to item memory. */
#include <stdio.h>

#include "compiler/kernels/support.h"

enum { STEPS = 36, GROUP = 12, ITEMS = 2 * GROUP };

/* In each step that its flag allows, an item takes a value from its neighbour. */
static const char *source_of_steps(void) {
  static char text[8192];
  size_t length = 0;
#define APPEND(...) length += (size_t)snprintf(text + length, sizeof text - length, __VA_ARGS__)
  APPEND("kernel void k(global uint *out, global const uint *flags) {"
         "local uint t[%d][%d]; uint l = get_local_id(0), x = get_global_id(0);",
         STEPS, GROUP);
  for (int step = 0; step < STEPS; ++step) {
    APPEND("uint f%d = flags[%d]; if (f%d & 1) { t[%d][l] = x; barrier(CLK_LOCAL_MEM_FENCE);"
           "x = x * 3 + t[%d][(l + 1) %% %d]; }",
           step, step, step, step, step, GROUP);
  }
  for (int step = 0; step < STEPS; ++step) {
    APPEND("x = x * 5 ^ f%d;", step);
  }
  APPEND("out[get_global_id(0)] = x; }");
  return text;
}

static void conditional_barriers_keep_their_values(void **state) {
  (void)state;
  static uint32_t flag_values[STEPS];
  static uint32_t results[ITEMS];
  uint32_t expected[ITEMS];
  for (uint32_t item = 0; item < ITEMS; ++item) {
    expected[item] = item;
  }
  for (uint32_t step = 0; step < STEPS; ++step) {
    flag_values[step] = step * 2654435761U >> 13;
    uint32_t before[ITEMS];
    memcpy(before, expected, sizeof before);
    for (int item = 0; (flag_values[step] & 1) != 0 && item < ITEMS; ++item) {
      expected[item] = before[item] * 3 + before[item / GROUP * GROUP + (item + 1) % GROUP];
    }
  }
  for (int index = 0; index < STEPS * ITEMS; ++index) {
    expected[index % ITEMS] = expected[index % ITEMS] * 5 ^ flag_values[index / ITEMS];
  }

  assert_quiet(CC_TEXT(source_of_steps(), "--width=4", "-o", "steps.so"));
  uint32_t *out = results;
  const uint32_t *flags = flag_values;
  const cpudev_argument arguments[] = {CPUDEV_ARGUMENT(out), CPUDEV_ARGUMENT(flags)};
  const cpudev_launch launch = {.struct_size = sizeof launch,
                                .kernel = load_kernel("steps.so", "k"),
                                .rank = 1,
                                .global_size = {ITEMS},
                                .local_size = {GROUP},
                                .arguments = arguments,
                                .argument_count = COUNT_OF(arguments)};
  assert_ok(cpudev_device_launch(the_device(), &launch));
  assert_ok(cpudev_kernel_release(launch.kernel));
  assert_memory_equal(results, expected, sizeof expected);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(conditional_barriers_keep_their_values)};
  return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
