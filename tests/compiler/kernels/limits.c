/* Vector code is right where values and ids come to the limits of their types, and neighbouring
 * work-items would overflow. */
#include <limits.h>
#include <stdio.h>
#include <sys/mman.h>

#include "compiler/kernels/support.h"

/* Enough of OpenCL C to run the kernels here, one item after another. */
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

static cpudev_launch range;
static size_t item;

#define global
#define LOCAL_ARRAY static
#define barrier(flags)
#define get_global_offset(axis) range.global_offset[axis]
#define get_global_id(axis) (range.global_offset[axis] + item)
#define get_enqueued_local_size(axis) range.local_size[axis]
#define get_local_id(axis) (item % range.local_size[axis])
#define get_group_id(axis) (item / range.local_size[axis])
#define KERNEL(name)                                                                               \
  static void name(long *out, const ulong *ids, const uchar *bytes, long first, long second)

/* The kernels share their parameters and operands. OpenCL's `char` is signed. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wunused-variable"
#define char signed char
#include "compiler/kernels/limits.cl"
#undef char
#pragma GCC diagnostic pop

static const char source[] = CC_TESTS_DIR "/limits.cl";

#define ENTRY(name) {#name, name}
static const struct {
  const char *name;
  void (*run_item)(long *, const ulong *, const uchar *, long, long);
} kernels[] = {
    ENTRY(sum_of_char),
    ENTRY(sum_of_uchar),
    ENTRY(sum_of_short),
    ENTRY(sum_of_ushort),
    ENTRY(sum_of_int),
    ENTRY(sum_of_uint),
    ENTRY(sum_of_long),
    ENTRY(sum_of_ulong),
    ENTRY(hoisted_comparison_of_int),
    ENTRY(hoisted_comparison_of_long),
    ENTRY(up_from_the_least_int),
    ENTRY(indexed),
    ENTRY(indexed_backwards),
    ENTRY(indexed_by_uint),
    ENTRY(indexed_by_multiples),
    ENTRY(long_stride),
    ENTRY(clamped_index),
    ENTRY(around_a_loop),
    ENTRY(up_to_the_greatest_int),
    ENTRY(stepping_up),
    ENTRY(stepping_up_to),
    ENTRY(stepping_down),
    ENTRY(stepping_down_to),
    ENTRY(chosen_index),
    ENTRY(id_across_barriers),
    ENTRY(sum_across_barriers),
    ENTRY(local_index_across_barriers),
    ENTRY(far_private_index),
    ENTRY(bounded_by_an_argument),
    ENTRY(quotients),
};

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { ITEMS = 150, GROUP = 128 };

/* The first item's id. The limit of a type comes in the middle of a vector, or just after one. */
static const ulong offsets[] = {
    0,
    INT_MAX - 20UL,
    INT_MAX + 1UL,
    UINT_MAX - 70UL,
    LONG_MAX - 5UL,
    LONG_MAX + 1UL,
    ULONG_MAX - ITEMS,
};

static const long values[] = {
    0,
    3,
    -5,
    100,
    SHRT_MAX - 9,
    INT_MAX,
    INT_MAX - 5,
    INT_MAX - 2,
    INT_MAX - 70,
    INT_MAX / 3 - 9,
    INT_MIN,
    INT_MIN + 3,
    INT_MIN / 3 - 9,
    INT_MIN / 100 - 9,
    UINT_MAX - 9L,
    LONG_MAX - 5,
    LONG_MAX - 2,
    LONG_MIN + 3,
};

static const uchar *any_bytes;
static ulong columns[4 * COLUMN];

static void fill_columns(long first) {
  for (size_t place = 0; place < ITEMS; ++place) {
    const ulong id = range.global_offset[0] + place;
    columns[place] = id;
    columns[place + SUM_FITS_int] = ADDS_int((int)id, (int)first);
    columns[place + SUM_FITS_long] = ADDS_long((long)id, first);
    columns[place + FAR_INDEX] = FAR + place * 5 % 8;
  }
}

static bool launch_is_right(size_t k, cpudev_kernel kernel, long first, long second) {
  long expected[ITEMS] = {0};
  for (item = 0; item < ITEMS; ++item) {
    kernels[k].run_item(expected, columns, any_bytes, first, second);
  }
  long actual[ITEMS] = {0};
  long *out = actual;
  const ulong *ids = columns;
  const cpudev_argument arguments[] = {CPUDEV_ARGUMENT(out), CPUDEV_ARGUMENT(ids),
                                       CPUDEV_ARGUMENT(any_bytes), CPUDEV_ARGUMENT(first),
                                       CPUDEV_ARGUMENT(second)};
  cpudev_launch launch = range;
  launch.kernel = kernel;
  launch.arguments = arguments;
  launch.argument_count = COUNT(arguments);
  assert_ok(cpudev_device_launch(the_device(), &launch));
  for (size_t place = 0; place < ITEMS; ++place) {
    if (actual[place] != expected[place]) {
      print_error("%s(%ld, %ld) at id %lu + %zu gave %ld, not %ld\n", kernels[k].name, first,
                  second, (ulong)range.global_offset[0], place, actual[place], expected[place]);
      return false;
    }
  }
  return true;
}

static bool kernel_is_right(size_t k, cpudev_kernel kernel) {
  for (size_t offset = 0; offset < COUNT(offsets); ++offset) {
    range = (cpudev_launch){.struct_size = sizeof range,
                            .rank = 1,
                            .global_size = {ITEMS},
                            .local_size = {GROUP},
                            .global_offset = {offsets[offset]}};
    for (size_t first = 0; first < COUNT(values); ++first) {
      fill_columns(values[first]);
      /* A third of the pairs, and other ones at the next offset. */
      for (size_t second = (first + offset) % 3; second < COUNT(values); second += 3) {
        if (!launch_is_right(k, kernel, values[first], values[second])) {
          return false;
        }
      }
    }
  }
  return true;
}

static void check_build(const char *target, const char *option) {
  if (strcmp(target, "native") != 0 &&
      cpudev_target_check(the_device(), target) != CPUDEV_SUCCESS) {
    skip();
  }
  char library[64];
  snprintf(library, sizeof library, "%s%s.so", target, option);
  const outcome build =
      CC(source, "-cl-std=CL3.0", "--target", target, option, "--remarks", "-o", library);
  assert_logs(build, 0, "vectorized");
  assert_lacks(build.err, "scalar");
  size_t wrong = 0;
  for (size_t k = 0; k < COUNT(kernels); ++k) {
    const cpudev_kernel kernel = load_kernel(library, kernels[k].name);
    wrong += !kernel_is_right(k, kernel);
    assert_ok(cpudev_kernel_release(kernel));
  }
  assert_int_equal(wrong, 0);
}

#define BUILD_TEST(name, target, option)                                                           \
  static void name(void **state) {                                                                 \
    (void)state;                                                                                   \
    check_build(target, option);                                                                   \
  }

BUILD_TEST(the_baseline_is_right_4_wide, "native_cpu", "--width=4")
BUILD_TEST(sse4_is_right, "x86-64-v2", "-O2")
BUILD_TEST(avx2_is_right, "x86-64-v3", "-O2")
BUILD_TEST(avx512_is_right_64_wide, "x86-64-v4", "--width=64")
BUILD_TEST(relaxed_maths_leaves_integers_exact, "native", "-cl-fast-relaxed-math")

/* Only the pages about the limits of `int` and `uint` hold anything but zeros. */
static bool map_bytes(void) {
  const long margin = 1 << 16;
  const long limits[] = {INT_MIN, 0, INT_MAX + 1L, UINT_MAX + 1L};
  const long before = margin - INT_MIN;
  uchar *start = mmap(NULL, before + UINT_MAX + 1L + margin, PROT_READ,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) {
    return false;
  }
  for (size_t limit = 0; limit < COUNT(limits); ++limit) {
    uchar *window = start + before + limits[limit] - margin;
    if (mprotect(window, 2 * margin, PROT_READ | PROT_WRITE) != 0) {
      return false;
    }
    for (long at = 0; at < 2 * margin; ++at) {
      window[at] = (uchar)(at % 251 + 50 * limit);
    }
  }
  any_bytes = start + before;
  return true;
}

static int set_up(void **state) { return !map_bytes() || enter_scratch_folder(state); }

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_baseline_is_right_4_wide),
      cmocka_unit_test(sse4_is_right),
      cmocka_unit_test(avx2_is_right),
      cmocka_unit_test(avx512_is_right_64_wide),
      cmocka_unit_test(relaxed_maths_leaves_integers_exact),
  };
  return cmocka_run_group_tests(tests, set_up, leave_scratch_folder);
}
