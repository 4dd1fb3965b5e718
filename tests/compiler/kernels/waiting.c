/* A kernel whose work-items wait for one another ends if running them one after another would. */
#include <stdio.h>
#include <stdlib.h>

#include "compiler/kernels/support.h"

static const char source[] = CC_TESTS_DIR "/waiting.cl";

enum { ITEMS = 192 };

static const char *const waiting_kernels[] = {
    "by_exchange",
    "by_compare",
    "by_or",
    "by_and",
    "by_max",
    "by_increment",
    "by_decrement",
    "by_flag",
    "by_load",
    "by_volatile",
    "by_adding_nothing",
    "by_fence",
    "by_a_plain_store",
    "by_a_flag_each",
    "semaphore",
    "ticket_put_back",
    "semaphore_by_compare",
    "through_branches",
    "through_an_array",
    "through_a_buffer",
    "polled_in_a_subroutine",
    "through_a_subroutine",
    "moving_bound",
    "in_the_outer_loop",
    "entered_in_the_middle",
    "local_semaphore",
    "tickets_before_a_barrier",
    "alone_between_barriers",
    "by_columns",
    "kept_across_a_barrier",
    "fenced_and_kept_across_a_barrier",
    "look_back",
};

static const char *const free_kernels[] = {
    "work_queue", "work_queue_in_pairs", "work_queue_by_argument", "appended",
    "retried",    "retried_with_floats"};

/* In each, the order of groups and of their items is that of the global ids. */
static const cpudev_launch ranges[] = {
    {.rank = 1, .global_size = {ITEMS}, .local_size = {ITEMS}},
    {.rank = 1, .global_size = {ITEMS}, .local_size = {48}},
    {.rank = 2, .global_size = {16, ITEMS / 16}, .local_size = {16, ITEMS / 16}},
    {.rank = 2, .global_size = {16, ITEMS / 16}, .local_size = {8, 1}},
};

static const int *run_kernel(const char *library, const char *name, cpudev_launch launch) {
  static int words[8 + 3 * ITEMS];
  static int places[ITEMS];
  int *sync = memset(words, 0, sizeof words);
  int *out = memset(places, 0, sizeof places);
  const int *count = &(const int){ITEMS};
  const int zero = 0;
  const int one = 1;
  const cpudev_argument arguments[] = {CPUDEV_ARGUMENT(sync), CPUDEV_ARGUMENT(out),
                                       CPUDEV_ARGUMENT(count), CPUDEV_ARGUMENT(zero),
                                       CPUDEV_ARGUMENT(one)};
  launch.struct_size = sizeof launch;
  launch.kernel = load_kernel(library, name);
  launch.arguments = arguments;
  launch.argument_count = COUNT_OF(arguments);
  assert_ok(cpudev_device_launch(the_device(), &launch));
  assert_ok(cpudev_kernel_release(launch.kernel));
  return out;
}

static void numbers_the_items(const char *library, const char *name) {
  for (size_t r = 0; r < COUNT_OF(ranges); ++r) {
    const int *out = run_kernel(library, name, ranges[r]);
    for (int i = 0; i < ITEMS; ++i) {
      if (out[i] != i) {
        fail_msg("%s, over range %zu, gives item %d the place %d", name, r, i, out[i]);
      }
    }
  }
}

static const char *remark_on_waiting(const char *name) {
  static char line[160];
  snprintf(line, sizeof line, "kernel '%s': scalar, because a loop that reads atomic", name);
  return line;
}

/* The remarks come first, since a kernel with the wrong one would hang. */
static void build_and_run(const char *option, const char *library) {
  const outcome build = CC(source, "-cl-std=CL3.0", option, "--remarks", "-o", library);
  for (size_t k = 0; k < COUNT_OF(waiting_kernels); ++k) {
    assert_logs(build, 0, remark_on_waiting(waiting_kernels[k]));
  }
  for (size_t k = 0; k < COUNT_OF(free_kernels); ++k) {
    assert_lacks(build.err, remark_on_waiting(free_kernels[k]));
  }
  for (size_t k = 0; k < COUNT_OF(waiting_kernels); ++k) {
    numbers_the_items(library, waiting_kernels[k]);
  }
  for (size_t k = 0; k < COUNT_OF(free_kernels); ++k) {
    numbers_the_items(library, free_kernels[k]);
  }
}

static void waits_end_at_the_chosen_width(void **state) {
  (void)state;
  build_and_run("--target=native", "chosen.so");
}

static void waits_end_at_a_forced_width(void **state) {
  (void)state;
  build_and_run("--width=8", "forced.so");
}

static void a_group_of_several_rows_ends_before_the_next_starts(void **state) {
  (void)state;
  enum { WIDTH = 16, SIDE = 4 };
  const int *out =
      run_kernel("chosen.so", "by_exchange",
                 (cpudev_launch){
                     .rank = 2, .global_size = {WIDTH, ITEMS / WIDTH}, .local_size = {SIDE, SIDE}});
  for (int i = 0; i < ITEMS; ++i) {
    const int x = i % WIDTH;
    const int y = i / WIDTH;
    const int group = y / SIDE * (WIDTH / SIDE) + x / SIDE;
    assert_int_equal(out[i], (group * SIDE + y % SIDE) * SIDE + x % SIDE);
  }
}

int main(void) {
  /* On one thread, even the order in which items get a lock is known. */
  setenv("CPUDEV_NUM_THREADS", "1", 1);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(waits_end_at_the_chosen_width),
      cmocka_unit_test(waits_end_at_a_forced_width),
      cmocka_unit_test(a_group_of_several_rows_ends_before_the_next_starts),
  };
  return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
