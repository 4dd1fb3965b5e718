/* The kernels of language.cl, built in every way and for every target, against plain C. */
#include "compiler/kernels/language.h"
#include "compiler/kernels/support.h"

#include <stdio.h>

/* One work-item. */
typedef struct {
  const geometry *shape;
  uint32_t index;
  /* Its index in its group, and the items of that, which may be partial. */
  uint32_t place;
  uint32_t group_items;
  uint32_t group[3];
  uint32_t local_id[3];
  uint32_t local_size[3];
} item;

static uint32_t ids(const item *it) {
  const geometry *shape = it->shape;
  uint32_t hash = shape->rank;
  for (int axis = 0; axis < 3; ++axis) {
    const uint64_t start = shape->offset[axis] + it->group[axis] * shape->group[axis];
    hash = hash * 31 + (uint32_t)start + it->local_id[axis];
    hash = hash * 31 + it->local_id[axis];
    hash = hash * 31 + it->group[axis];
    hash = hash * 31 + it->local_size[axis];
    hash = hash * 31 + (uint32_t)((shape->size[axis] - 1) / shape->group[axis] + 1);
  }
  return (hash * 31 * 31 * 31 * 31 + 1) * 31 + 1;
}

static uint32_t ids_of_version_3(const item *it) {
  return it->place * 1000 + (uint32_t)it->shape->group[0];
}

static uint32_t divergence(const item *it) {
  uint32_t steps = 0;
  for (uint32_t n = it->index + 1; n != 1 && steps < 40; ++steps) {
    n = n % 2 == 1 ? 3 * n + 1 : n / (n % 4 == 0 ? 4 : 2);
  }
  return (it->index + 1) % 7 == 0 ? 1000 : steps;
}

static uint32_t irreducible(const item *it) {
  uint32_t n = it->index;
  uint32_t total = n % 2 == 1 ? n : 0;
  do {
    n /= 2;
    total += 3 + n;
  } while (n > 0);
  return total;
}

static uint32_t vector_types(const item *it) { return 10 * (6 * (it->index % 50 + 1) + 2); }

static uint32_t vector_operators(const item *it) {
  const uint32_t i = it->index;
  const uint32_t v[] = {i + 3, i + 1, i + 1, i + 3};
  const uint32_t factor = i % 2 == 1 ? 2 : -1U;
  return factor * (v[0] + 3 * v[1]) - (v[2] > 9 ? 5 : 0) + v[3] % 256 + v[i % 4];
}

static uint32_t wide_numbers(const item *it) {
  const uint64_t big = (it->index + 1) * UINT64_C(0x100000001b3);
  return (uint32_t)(big >> 29) + (uint32_t)(big % 1000003) + 2 * it->index;
}

static const packed_arguments given = {.small = {1, 2, 3},
                                       .record = {10, {1, 2, 100}, {1, 2, 3}},
                                       .wide = {[15] = 1000},
                                       .last = 10000};

static uint32_t arguments(const item *it) {
  return 3 + 10 + it->index % 5 + 100 + 14 + (it->index % 3 + 1) * it->index + 1000 + 10000;
}

static uint32_t constants(const item *it) {
  return (uint32_t[]){2, 3, 5, 7, 11}[it->index % 5] + (it->index % 2 == 0 ? 'b' : 'd');
}

static uint32_t calls_a_kernel(const item *it) { return constants(it) + 1; }

static uint32_t byte_stores(const item *it) {
  uint32_t word = 0;
  for (uint32_t i = 0; i < 4; ++i) {
    word |= (it->index + i) % 256 << 8 * i;
  }
  return word;
}

static uint32_t division(const item *it) { return (uint32_t[]){-1000U, 7, 1000}[it->index % 3]; }

static uint32_t hints(const item *it) {
  const uint32_t digit = it->index % 10;
  return digit + (digit < 4 ? 100 / (4 - digit) : 1000);
}

static uint32_t large_private_array(const item *it) { return it->index % 6 * 512 + it->index; }

static uint32_t barriers_in_loops(const item *it) { return (it->place + 6) % it->group_items; }

static uint32_t barriers_in_branches(const item *it) {
  const uint32_t turns = it->group[0] % 3;
  return it->index * 1000 + (turns == 0 ? 0 : (it->place + turns) % it->group_items);
}

static uint32_t reduction(const item *it) {
  const uint32_t n = it->group_items;
  return (n - 1) * n * (2 * n - 1) / 6;
}

static uint32_t private_memory_across_barriers(const item *it) {
  return it->index * (it->index % 5) + 1 + 3 * it->index + it->index % 2;
}

static uint32_t atomics(const item *it) {
  return (it->group_items + 1) / 2 * 1000 + it->group_items;
}

static uint32_t async_copy(const item *it) { return 77 + it->place; }

#define CASE(name) {#name, name}
static const struct {
  const char *kernel;
  uint32_t (*expected)(const item *);
} cases[] = {
    CASE(ids),
    CASE(ids_of_version_3),
    CASE(divergence),
    CASE(irreducible),
    CASE(vector_types),
    CASE(vector_operators),
    CASE(wide_numbers),
    CASE(arguments),
    CASE(constants),
    CASE(calls_a_kernel),
    CASE(byte_stores),
    CASE(division),
    CASE(hints),
    CASE(large_private_array),
    CASE(barriers_in_loops),
    CASE(barriers_in_branches),
    CASE(reduction),
    CASE(private_memory_across_barriers),
    CASE(atomics),
    CASE(async_copy),
};

/* Groups that fill vectors, that leave tails, and that are partial; ids past 32 bits. */
static const geometry shapes[] = {
    {1, {384, 1, 1}, {128, 1, 1}, {0, 0, 0}},
    {1, {5, 1, 1}, {1, 1, 1}, {3, 0, 0}},
    {1, {333, 1, 1}, {71, 1, 1}, {UINT32_MAX - 100, 0, 0}},
    {2, {48, 8, 1}, {16, 4, 1}, {0, 0, 0}},
    {2, {45, 11, 1}, {19, 3, 1}, {5, 1000, 0}},
    {3, {11, 7, 5}, {4, 3, 2}, {1, 2, 3}},
};

static item item_at(const geometry *shape, uint32_t index) {
  item it = {.shape = shape, .index = index, .group_items = 1};
  for (int axis = 0; axis < 3; ++axis) {
    const uint32_t size = (uint32_t)shape->size[axis];
    const uint32_t whole = (uint32_t)shape->group[axis];
    it.group[axis] = index % size / whole;
    it.local_id[axis] = index % size % whole;
    const uint32_t left = size - it.group[axis] * whole;
    it.local_size[axis] = left < whole ? left : whole;
    it.place += it.local_id[axis] * it.group_items;
    it.group_items *= it.local_size[axis];
    index /= size;
  }
  return it;
}

/* Also that nothing is stored past the last item. */
static void check_results(size_t which, size_t shape_index, const uint32_t *results) {
  const geometry *shape = &shapes[shape_index];
  const uint64_t count = shape->size[0] * shape->size[1] * shape->size[2];
  for (uint32_t index = 0; index < MOST_ITEMS; ++index) {
    const item it = item_at(shape, index);
    const uint32_t expected = index < count ? cases[which].expected(&it) : 0;
    if (results[index] != expected) {
      fail_msg("%s, shape %zu, item %u: %u, not %u", cases[which].kernel, shape_index, index,
               results[index], expected);
    }
  }
}

static void build(const char *target, const char *option) {
  const char *source = CC_TESTS_DIR "/language.cl";
  assert_quiet(CC(source, "-cl-std=CL3.0", "--target", target, option, "-o", "language.so"));
}

static void run_here(void) {
  for (size_t which = 0; which < COUNT_OF(cases); ++which) {
    packed_arguments packed = given;
    cpudev_launch launch = {.struct_size = sizeof launch,
                            .kernel = load_kernel("language.so", cases[which].kernel),
                            .packed_arguments = &packed};
    assert_ok(cpudev_kernel_get_info(launch.kernel, CPUDEV_KERNEL_INFO_ARGUMENT_SIZE,
                                     sizeof launch.packed_size, &launch.packed_size, NULL));
    for (size_t shape = 0; shape < COUNT_OF(shapes); ++shape) {
      uint32_t results[MOST_ITEMS] = {0};
      packed.out = results;
      launch.rank = shapes[shape].rank;
      memcpy(launch.global_size, shapes[shape].size, sizeof launch.global_size);
      memcpy(launch.local_size, shapes[shape].group, sizeof launch.local_size);
      memcpy(launch.global_offset, shapes[shape].offset, sizeof launch.global_offset);
      assert_ok(cpudev_device_launch(the_device(), &launch));
      check_results(which, shape, results);
    }
    assert_ok(cpudev_kernel_release(launch.kernel));
  }
}

static void runs_with_option(void **state) {
  build("native", *state);
  run_here();
}

static void runs_on_target(void **state) {
  const char *target = *state;
  build(target, "-O2");
  cpudev_program program;
  const cpudev_status status = cpudev_program_load_file(the_device(), "language.so", &program);
  if (status != CPUDEV_ERROR_UNSUPPORTED_TARGET) {
    assert_ok(status);
    run_here();
    assert_ok(cpudev_program_release(program));
  }
}

static void runs_on_emulated_aarch64(void **state) {
  (void)state;
  prepare_aarch64();
  build("aarch64", "-O2");

  static request requests[COUNT_OF(cases)][COUNT_OF(shapes)];
  static uint32_t results[COUNT_OF(cases)][COUNT_OF(shapes)][MOST_ITEMS];
  for (size_t which = 0; which < COUNT_OF(cases); ++which) {
    for (size_t shape = 0; shape < COUNT_OF(shapes); ++shape) {
      request *wanted = &requests[which][shape];
      *wanted = (request){.arguments = given, .shape = shapes[shape]};
      snprintf(wanted->kernel, sizeof wanted->kernel, "%s", cases[which].kernel);
    }
  }
  write_bytes("requests", requests, sizeof requests);
  const outcome run = run_on_aarch64("./language.so", "requests");
  assert_int_equal(run.out_size, sizeof results);
  memcpy(results, run.out, sizeof results);
  for (size_t which = 0; which < COUNT_OF(cases); ++which) {
    for (size_t shape = 0; shape < COUNT_OF(shapes); ++shape) {
      check_results(which, shape, results[which][shape]);
    }
  }
}

#define WITH(test, text) {#test " " text, test, NULL, NULL, (void *)(text)}

int main(void) {
  const struct CMUnitTest tests[] = {
      WITH(runs_with_option, "-g"),
      WITH(runs_with_option, "--no-vectorize"),
      WITH(runs_with_option, "-cl-opt-disable"),
      WITH(runs_on_target, "x86-64"),
      WITH(runs_on_target, "x86-64-v3"),
      cmocka_unit_test(runs_on_emulated_aarch64),
  };
  return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
