/* Specialized forms give the results that the host computes, in every layout. The real compiler
 * runs behind a script that keeps its remarks, which name the layout. */
#include "runtime/program/builds.h"

#include <limits.h>

static const char source[] =
    "#define SIZE (get_local_size(0) * get_local_size(1) * get_local_size(2))\n"
    "#define GROUP (get_group_id(0) + get_num_groups(0) *\\\n"
    "               (get_group_id(1) + get_num_groups(1) * get_group_id(2)))\n"
    "#define OUT out[get_global_linear_id()]\n"
    "kernel void blind(global uint *out) {\n"
    "  OUT += get_global_id(0) + 100 * get_global_id(1) + 10000 * get_global_id(2);\n"
    "}\n"
    "#define PLACE(axis, size) (get_group_id(axis) * size + get_local_id(axis))\n"
    "#define IDS (get_global_id(0) + 100 * get_local_linear_id() + 10000 * GROUP)\n"
    "kernel void ids(global uint *out) { OUT += IDS; }\n"
    "kernel void bands(global uint *out) { out[PLACE(0, 2) + 10 * PLACE(1, 16)] += IDS; }\n"
    "kernel void slabs(global uint *out) {\n"
    "  out[PLACE(0, 2) + 6 * PLACE(1, 1) + 24 * PLACE(2, 9)] += IDS;\n"
    "}\n"
    "kernel void mirror(global uint *out, local uint *words, local ushort *halves) {\n"
    "  local ulong shared;\n"
    "  size_t own = get_local_linear_id();\n"
    "  if (own == 0) shared = (ulong)GROUP << 32;\n"
    "  words[own] = 10000 * GROUP + own;\n"
    "  halves[own] = GROUP + 100 * own;\n"
    "  barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  OUT += words[SIZE - 1 - own] + halves[(own + 1) % SIZE] + (shared >> 30);\n"
    "}\n"
    "kernel void leave(global uint *out, local uint *words, local ushort *halves) {\n"
    "  size_t own = get_local_linear_id();\n"
    "  if (GROUP % 4 == 3) return;\n"
    "  words[own] = GROUP + own;\n"
    "  uint sum = 1;\n"
    "  for (uint round = 0; round < GROUP % 5; ++round) {\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    sum = sum * 3 + words[(own + round) % SIZE];\n"
    "  }\n"
    "  OUT += sum;\n"
    "}\n"
    "kernel void part_ways(global uint *out, local uint *words, local ushort *halves) {\n"
    "  size_t own = get_local_linear_id();\n"
    "  words[own] = GROUP;\n"
    "  if (GROUP % 2 == 1) {\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    words[(own + 1) % SIZE] += own;\n"
    "  }\n"
    "  barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  OUT += words[own];\n"
    "}\n"
    "#define SLICES(name, index)\\\n"
    "  kernel void name(global uint *out, global const uint *in, index steps) {\\\n"
    "    index first = get_global_id(0) * steps;\\\n"
    "    uint sum = 1;\\\n"
    "    for (index i = first; i < first + steps; ++i) sum += in[i] * in[i];\\\n"
    "    out[get_global_id(0)] += sum;\\\n"
    "  }\n"
    "SLICES(signed_slices, int) SLICES(unsigned_slices, uint)\n"
    "kernel void horner(global uint *out, global const uint *in, uint steps) {\n"
    "  uint sum = 1;\n"
    "  for (uint i = 0; i < steps; ++i) sum = sum * (uint)get_global_id(0) + in[i];\n"
    "  out[get_global_id(0) + get_global_size(0) * get_global_id(1)] += sum;\n"
    "}\n";

typedef struct {
  uint32_t id[3];
  /* Linear ids, and the number of items in the group. */
  uint32_t own, group, size;
} item;

static uint32_t blind(item at) { return at.id[0] + 100 * at.id[1] + 10000 * at.id[2]; }

static uint32_t ids(item at) { return at.id[0] + 100 * at.own + 10000 * at.group; }

static uint32_t mirror(item at) {
  return 10005 * at.group + (at.size - 1 - at.own) + 100 * ((at.own + 1) % at.size);
}

static uint32_t leave(item at) {
  uint32_t sum = 1;
  for (uint32_t round = 0; round < at.group % 5; ++round) {
    sum = sum * 3 + at.group + (at.own + round) % at.size;
  }
  return at.group % 4 == 3 ? 0 : sum;
}

static uint32_t part_ways(item at) {
  return at.group + (at.group % 2 == 1 ? (at.own + at.size - 1) % at.size : 0);
}

typedef struct {
  const char *name;
  uint32_t (*expected)(item);
  bool has_local_arguments;
} sample;

static const sample blind_kernel = {"blind", blind, false};
static const sample ids_kernel = {"ids", ids, false};
static const sample bands_kernel = {"bands", ids, false};
static const sample slabs_kernel = {"slabs", ids, false};
static const sample mirror_kernel = {"mirror", mirror, true};
static const sample leave_kernel = {"leave", leave, true};
static const sample part_ways_kernel = {"part_ways", part_ways, true};

typedef struct {
  const char *layout;
  uint32_t rank;
  uint32_t local[3];
  uint32_t groups[3];
  uint32_t offset[3];
} shape;

static int enter_with_remarks(void **state) {
  const int result = enter_with_own_cache(state);
  char folder[PATH_MAX];
  char script[3 * PATH_MAX];
  assert_non_null(getcwd(folder, sizeof folder));
  snprintf(script, sizeof script,
           "#!/bin/sh\ncase $* in *--launch-shape*) set -- \"$@\" --remarks ;; esac\n"
           "exec '%s' \"$@\" 2>'%s/remarks'\n",
           COMPILER, folder);
  write_text("cc", script);
  assert_int_equal(chmod("cc", 0700), 0);
  setenv("CPUDEV_CC", "cc", 1);
  setenv("CPUDEV_SPECIALIZE", "always", 1);
  return result;
}

static cpudev_kernel kernel_with_layout(const char *name, const char *layout) {
  char options[64];
  snprintf(options, sizeof options, "-cl-std=CL3.0 --layout %s", layout);
  const cpudev_build_desc desc = {.struct_size = sizeof desc,
                                  .kind = CPUDEV_BUILD_ON_DEMAND,
                                  .source = source,
                                  .options = options};
  cpudev_build made;
  cpudev_program program;
  cpudev_kernel kernel;
  assert_ok(cpudev_build_create(root_device(), &desc, &made));
  assert_ok(cpudev_program_load_build(root_device(), made, &program));
  assert_ok(cpudev_program_get_kernel(program, name, &kernel));
  assert_ok(cpudev_build_release(made));
  assert_ok(cpudev_program_release(program));
  return kernel;
}

static item item_at(const shape *range, uint32_t index) {
  item at = {.size = 1};
  uint32_t groups = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const uint32_t local = range->local[axis];
    const uint32_t place = index % (local * range->groups[axis]);
    index /= local * range->groups[axis];
    at.id[axis] = range->offset[axis] + place;
    at.own += place % local * at.size;
    at.group += place / local * groups;
    at.size *= local;
    groups *= range->groups[axis];
  }
  return at;
}

/* Checks the results, and returns whether the form had the layout that `range` asks for. */
static bool runs_in_layout(const sample *kernel, const shape *range) {
  enum { MOST_ITEMS = 4096 };
  uint32_t values[MOST_ITEMS] = {0};
  uint32_t *out = values;
  const uint32_t size = item_at(range, 0).size;
  const cpudev_argument arguments[] = {CPUDEV_ARGUMENT(out),
                                       CPUDEV_LOCAL_ARGUMENT(size * sizeof(uint32_t)),
                                       CPUDEV_LOCAL_ARGUMENT(size * sizeof(uint16_t))};
  cpudev_launch launch = {.struct_size = sizeof launch,
                          .kernel = kernel_with_layout(kernel->name, range->layout),
                          .rank = range->rank,
                          .arguments = arguments,
                          .argument_count = kernel->has_local_arguments ? 3 : 1};
  uint32_t items = size;
  for (int axis = 0; axis < 3; ++axis) {
    launch.global_offset[axis] = range->offset[axis];
    launch.global_size[axis] = (uint64_t)range->local[axis] * range->groups[axis];
    launch.local_size[axis] = range->local[axis];
    items *= range->groups[axis];
  }
  assert_in_range(items, 1, MOST_ITEMS - 1);
  write_text("remarks", "");
  assert_ok(cpudev_device_launch(root_device(), &launch));
  assert_ok(cpudev_kernel_release(launch.kernel));
  for (uint32_t index = 0; index < MOST_ITEMS; ++index) {
    const uint32_t expected = index < items ? kernel->expected(item_at(range, index)) : 0;
    if (values[index] != expected) {
      fail_msg("%s in %s gave %u at %u, and not %u", kernel->name, range->layout, values[index],
               index, expected);
    }
  }
  const file_image remarks = read_image("remarks");
  assert_non_null(memmem(remarks.bytes, remarks.size, "layout", strlen("layout")));
  const bool has_layout =
      memmem(remarks.bytes, remarks.size, range->layout, strlen(range->layout)) != NULL;
  free(remarks.bytes);
  return has_layout;
}

static void rows_run_along_any_axis(void **state) {
  (void)state;
  static const shape shapes[] = {
      {"rows:0", 1, {7, 1, 1}, {11, 1, 1}, {INT32_MAX - 77, 0, 0}},
      {"rows:1", 2, {1, 33, 1}, {9, 2, 1}, {0, 0, 0}},
      {"rows:2", 3, {2, 3, 9}, {4, 1, 3}, {1, 20, 300}},
  };
  for (size_t i = 0; i < COUNT_OF(shapes); ++i) {
    assert_true(runs_in_layout(&blind_kernel, &shapes[i]));
    assert_true(runs_in_layout(&mirror_kernel, &shapes[i]));
  }
}

static void transposed_groups_may_keep_the_order_of_the_launch(void **state) {
  (void)state;
  static const shape shapes[] = {
      {"rows:1", 2, {2, 16, 1}, {5, 3, 1}, {0, 0, 0}},
      {"rows:2", 3, {2, 1, 9}, {3, 4, 2}, {0, 0, 0}},
  };
  assert_true(runs_in_layout(&bands_kernel, &shapes[0]));
  assert_true(runs_in_layout(&slabs_kernel, &shapes[1]));
}

enum { MOST_LOOPING_ITEMS = 203, MOST_STEPS = 70 };

/* Each of `width` x `height` work-items takes `steps` steps through squares. */
static void check_loops(cpudev_kernel kernel, uint32_t width, uint32_t height, uint32_t steps,
                        uint32_t (*expected)(uint32_t x, uint32_t steps)) {
  static uint32_t squares[MOST_LOOPING_ITEMS * MOST_STEPS];
  for (uint32_t i = 0; i < COUNT_OF(squares); ++i) {
    squares[i] = i * i;
  }
  uint32_t values[MOST_LOOPING_ITEMS + 64] = {0};
  uint32_t *out = values;
  const uint32_t *in = squares;
  const cpudev_argument arguments[] = {CPUDEV_ARGUMENT(out), CPUDEV_ARGUMENT(in),
                                       CPUDEV_ARGUMENT(steps)};
  const cpudev_launch launch = {.struct_size = sizeof launch,
                                .kernel = kernel,
                                .rank = height > 1 ? 2 : 1,
                                .global_size = {width, height},
                                .arguments = arguments,
                                .argument_count = 3};
  assert_ok(cpudev_device_launch(root_device(), &launch));
  for (uint32_t index = 0; index < COUNT_OF(values); ++index) {
    assert_int_equal(values[index], index < width * height ? expected(index % width, steps) : 0);
  }
}

static uint32_t slice(uint32_t x, uint32_t steps) {
  uint32_t sum = 1;
  for (uint32_t i = x * steps; i < (x + 1) * steps; ++i) {
    sum += i * i * i * i;
  }
  return sum;
}

static uint32_t horner(uint32_t x, uint32_t steps) {
  uint32_t sum = 1;
  for (uint32_t i = 0; i < steps; ++i) {
    sum = sum * x + i * i;
  }
  return sum;
}

static void one_form_serves_short_loops_and_long_ones(void **state) {
  (void)state;
  static const char *const names[] = {"signed_slices", "unsigned_slices"};
  for (size_t i = 0; i < COUNT_OF(names); ++i) {
    cpudev_kernel kernel = kernel_with_layout(names[i], "rows:0");
    for (uint32_t steps = 0; steps <= MOST_STEPS; ++steps) {
      check_loops(kernel, MOST_LOOPING_ITEMS, 1, steps, slice);
    }
    assert_ok(cpudev_kernel_release(kernel));
  }
}

static void rows_may_end_anywhere_in_a_vector(void **state) {
  (void)state;
  cpudev_kernel kernel = kernel_with_layout("horner", "rows:0");
  for (uint32_t width = 16; width <= MOST_LOOPING_ITEMS / 2; ++width) {
    check_loops(kernel, width, 2, 5, horner);
  }
  assert_ok(cpudev_kernel_release(kernel));
}

static void a_group_runs_as_one_flat_row(void **state) {
  (void)state;
  static const shape shapes[] = {
      {"flat:0", 2, {3, 7, 1}, {2, 5, 1}, {5, 60, 0}},
      {"flat:0", 3, {4, 4, 4}, {3, 2, 2}, {0, 0, 0}},
  };
  for (size_t i = 0; i < COUNT_OF(shapes); ++i) {
    assert_true(runs_in_layout(&ids_kernel, &shapes[i]));
    assert_true(runs_in_layout(&mirror_kernel, &shapes[i]));
    assert_true(runs_in_layout(&leave_kernel, &shapes[i]));
  }
}

static void groups_that_share_nothing_are_joined(void **state) {
  (void)state;
  static const shape shapes[] = {
      {"joined:0", 1, {1, 1, 1}, {101, 1, 1}, {0, 0, 0}},
      {"joined:0", 1, {3, 1, 1}, {45, 1, 1}, {INT32_MAX - 135, 0, 0}},
      {"joined:1", 2, {2, 7, 1}, {3, 10, 1}, {4, 9, 0}},
      {"joined:2", 3, {1, 3, 2}, {2, 2, 19}, {0, 0, 0}},
  };
  for (size_t i = 0; i < COUNT_OF(shapes); ++i) {
    assert_true(runs_in_layout(&ids_kernel, &shapes[i]));
  }
  assert_false(runs_in_layout(&mirror_kernel, &shapes[2]));
}

static void groups_that_meet_at_each_barrier_are_fused(void **state) {
  (void)state;
  static const shape shapes[] = {
      {"fused:0", 1, {1, 1, 1}, {101, 1, 1}, {3, 0, 0}},
      {"fused:0", 1, {7, 1, 1}, {70, 1, 1}, {0, 0, 0}},
      {"fused:1", 2, {2, 3, 1}, {3, 13, 1}, {4, INT32_MAX - 39, 0}},
      {"fused:2", 3, {4, 4, 4}, {1, 2, 3}, {0, 0, 0}},
  };
  for (size_t i = 0; i < COUNT_OF(shapes); ++i) {
    assert_true(runs_in_layout(&mirror_kernel, &shapes[i]));
    assert_true(runs_in_layout(&leave_kernel, &shapes[i]));
  }
  assert_true(runs_in_layout(&ids_kernel, &shapes[2]));
  assert_false(runs_in_layout(&part_ways_kernel, &shapes[1]));
}

#define with_remarks(test)                                                                         \
  cmocka_unit_test_setup_teardown(test, enter_with_remarks, leave_scratch_directory)

int main(void) {
  const struct CMUnitTest tests[] = {
      with_remarks(rows_run_along_any_axis),
      with_remarks(transposed_groups_may_keep_the_order_of_the_launch),
      with_remarks(one_form_serves_short_loops_and_long_ones),
      with_remarks(rows_may_end_anywhere_in_a_vector),
      with_remarks(a_group_runs_as_one_flat_row),
      with_remarks(groups_that_share_nothing_are_joined),
      with_remarks(groups_that_meet_at_each_barrier_are_fused),
  };
  return run_in_new_processes(tests);
}
