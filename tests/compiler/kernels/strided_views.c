/* Arrays whose extents and strides are known only at run time, and the divisions that index them.
 */
#include "compiler/builtins/support.h"

enum { ITEMS = 1000, ROOM = 8 * ITEMS };

static const char source_text[] =
    "kernel void copy(global int *out, global const int *in, global const long *view) {\n"
    "  const long i = get_global_id(0), row = i / view[0], column = i % view[0];\n"
    "  if (i % view[5] != view[6])\n"
    "    out[row * view[1] + column * view[2]] = in[row * view[3] + column * view[4]] +\n"
    "                                            in[i * view[4]];\n"
    "}\n"
    "kernel void divide(global long *a, global long *b, global long *out) {\n"
    "  const size_t i = get_global_id(0);\n"
    "  const long x = a[i], own = b[i], shared = b[0];\n"
    "  vstore8((long8)(x / own, x % own, x / shared, x % shared, (ulong)x / own, (ulong)x % own,\n"
    "                  (ulong)x / shared, (ulong)x % shared), i, out);\n"
    "}\n";

static void on_each_target(void (*check)(cpudev_program, uint64_t *seed)) {
  write_text(SOURCE, source_text);
  const char *targets[MOST_TARGETS];
  uint64_t seed = 1;
  for (size_t count = distinct_targets(targets); count-- > 0;) {
    const cpudev_program program = build_for(targets[count], SOURCE, NULL);
    for (int round = 0; round < 200; ++round) {
      check(program, &seed);
    }
    assert_ok(cpudev_program_release(program));
  }
}

static int64_t between(uint64_t *seed, int64_t least, int64_t most) {
  return least + (int64_t)(next_random(seed) % (uint64_t)(most - least + 1));
}

static void check_copy(cpudev_program program, uint64_t *seed) {
  static int in[2 * ROOM], out[ROOM], wanted[ROOM];
  for (int i = 0; i < 2 * ROOM; ++i) {
    in[i] = 7 * i;
    out[i / 2] = wanted[i / 2] = -1;
  }
  const int64_t columns = between(seed, 1, 100), across = between(seed, 1, 2);
  const int64_t down = columns * across + between(seed, 0, 1);
  const int64_t in_down = columns * between(seed, -1, 2), in_across = between(seed, -1, 2);
  /* Every so many work-items stay idle, or none does. */
  const int64_t period = between(seed, 1, 20), idle = between(seed, -5, 1);
  const int64_t view[] = {columns, down, across, in_down, in_across, period, idle};
  for (int64_t i = 0; i < ITEMS; ++i) {
    if (i % period != idle) {
      wanted[i / columns * down + i % columns * across] =
          in[ROOM + i / columns * in_down + i % columns * in_across] + in[ROOM + i * in_across];
    }
  }
  RUN_KERNEL(program, "copy", ITEMS, 0, out, in + ROOM, view);
  assert_memory_equal(out, wanted, sizeof out);
}

static void views_are_copied_whatever_their_strides(void **state) {
  (void)state;
  on_each_target(check_copy);
}

/* Nonzero, and mostly at the ends of a range of that many bits. */
static int64_t operand_of(uint64_t *seed, int64_t bits, bool may_be_negative) {
  const int64_t most = (int64_t)((UINT64_C(1) << bits) - 1);
  const int64_t choices[] = {most, most - 1, 1, 3, between(seed, 1, most)};
  const int64_t size = choices[between(seed, 0, 4)];
  return may_be_negative && between(seed, 0, 1) != 0 ? -size - 1 : size;
}

static void check_division(cpudev_program program, uint64_t *seed) {
  enum { COUNT = 64 };
  static const int64_t sizes[] = {4, 16, 30, 30, 31, 31, 32, 33, 53, 63};
  const int64_t bits = sizes[between(seed, 0, COUNT_OF(sizes) - 1)];
  const bool may_be_negative = between(seed, 0, 1) != 0;
  int64_t a[COUNT], b[COUNT];
  uint64_t out[COUNT][8];
  for (int i = 0; i < COUNT; ++i) {
    a[i] = operand_of(seed, bits, may_be_negative);
    b[i] = operand_of(seed, bits, may_be_negative);
  }
  RUN_KERNEL(program, "divide", COUNT, 0, a, b, out);
  for (int i = 0; i < COUNT; ++i) {
    for (size_t is_shared = 0; is_shared < 2; ++is_shared) {
      const int64_t divisor = b[is_shared != 0 ? 0 : i];
      const uint64_t *found = out[i] + 2 * is_shared;
      assert_int_equal(found[0], a[i] / divisor);
      assert_int_equal(found[1], a[i] % divisor);
      assert_int_equal(found[4], (uint64_t)a[i] / (uint64_t)divisor);
      assert_int_equal(found[5], (uint64_t)a[i] % (uint64_t)divisor);
    }
  }
}

static void longs_of_every_size_are_divided_exactly(void **state) {
  (void)state;
  on_each_target(check_division);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(views_are_copied_whatever_their_strides),
      cmocka_unit_test(longs_of_every_size_are_divided_exactly),
  };
  return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
