/* Work-items that walk along their own rows give what unoptimised scalar code gives, and touch
 * nothing beyond the rows. */
#include <sys/mman.h>

#include "compiler/kernels/support.h"

static const char source[] = CC_TESTS_DIR "/rows.cl";
static const char *const libraries[] = {"native.so", "avx2.so", "narrow.so"};

enum { ITEMS = 75, BYTES = 1 << 17, LIBRARIES = sizeof libraries / sizeof *libraries };

/* Two buffers, each of which ends at a page that faults. */
static uint8_t *ends[2];

static void launch(const char *library, const char *name, void *out, const void *in, uint32_t first,
                   uint32_t length) {
  const cpudev_argument arguments[] = {CPUDEV_ARGUMENT(out), CPUDEV_ARGUMENT(in),
                                       CPUDEV_ARGUMENT(first), CPUDEV_ARGUMENT(length)};
  const cpudev_launch range = {.struct_size = sizeof range,
                               .kernel = load_kernel(library, name),
                               .rank = 1,
                               .global_size = {ITEMS},
                               .local_size = {ITEMS},
                               .arguments = arguments,
                               .argument_count = 4};
  assert_ok(cpudev_device_launch(the_device(), &range));
  assert_ok(cpudev_kernel_release(range.kernel));
}

static void fill_with_noise(uint8_t *bytes, size_t count, uint64_t seed) {
  for (size_t i = 0; i < count; ++i) {
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    bytes[i] = (uint8_t)(seed >> 32);
  }
}

static void compare(const char *name, size_t element, uint32_t first, uint32_t length,
                    bool in_place) {
  static uint8_t expected[BYTES];
  const size_t bytes = element * length * ITEMS;
  for (int l = -1; l < LIBRARIES; ++l) {
    fill_with_noise(ends[0] - BYTES, BYTES, 1);
    fill_with_noise(ends[1] - BYTES, BYTES, 2);
    launch(l < 0 ? "plain.so" : libraries[l], name, ends[0] - bytes, ends[!in_place] - bytes, first,
           length);
    if (l < 0) {
      memcpy(expected, ends[0] - BYTES, BYTES);
    } else if (memcmp(expected, ends[0] - BYTES, BYTES) != 0) {
      fail_msg("%s of %s differs at length %u", name, libraries[l], length);
    }
  }
}

static void rows_of_any_length_agree(void **state) {
  (void)state;
  static const struct {
    const char *name;
    size_t element;
  } kernels[] = {{"bytes", 1},    {"shorts", 2}, {"words", 4},          {"longs", 8},
                 {"pairs", 8},    {"summed", 4}, {"uneven", 4},         {"fields", 4},
                 {"sparse", 4},   {"reread", 4}, {"backward_bytes", 1}, {"backward_words", 4},
                 {"mirrored", 4}, {"sweeps", 4}, {"filtered", 4}};
  static const uint32_t lengths[] = {1, 3, 5, 16, 17, 48, 64, 101, 200};
  for (size_t k = 0; k < sizeof kernels / sizeof *kernels; ++k) {
    for (size_t n = 0; n < sizeof lengths / sizeof *lengths; ++n) {
      compare(kernels[k].name, kernels[k].element, 0, lengths[n], false);
      compare(kernels[k].name, kernels[k].element, 0, lengths[n], true);
    }
  }
}

static void vectors_that_lie_far_apart_agree(void **state) {
  (void)state;
  compare("far_vectors", 3 * sizeof(uint32_t[4]), 0, 1, false);
}

static void a_work_item_sees_its_own_stores(void **state) {
  (void)state;
  for (uint32_t distance = 0; distance < 18; ++distance) {
    compare("recurrence", 4, distance, 70, true);
    compare("backward_recurrence", 4, distance, 70, true);
  }
}

static void an_unsigned_index_may_wrap(void **state) {
  (void)state;
  const size_t size = (size_t)1 << 32;
  uint8_t *in = mmap(NULL, size + BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  assert_true(in != MAP_FAILED);
  for (size_t start = 0; start < size; start += size - BYTES) {
    assert_int_equal(mprotect(in + start, BYTES, PROT_READ | PROT_WRITE), 0);
    fill_with_noise(in + start, BYTES, start);
  }
  uint32_t expected[ITEMS];
  uint32_t actual[ITEMS];
  static const char *const kernels[] = {"wrapping", "backward_wrapping"};
  for (size_t k = 0; k < COUNT_OF(kernels); ++k) {
    launch("plain.so", kernels[k], expected, in, UINT32_MAX - 200, 300);
    for (int l = 0; l < LIBRARIES; ++l) {
      launch(libraries[l], kernels[k], actual, in, UINT32_MAX - 200, 300);
      assert_memory_equal(actual, expected, sizeof actual);
    }
  }
  assert_int_equal(munmap(in, size + BYTES), 0);
}

static int set_up(void **state) {
  for (size_t i = 0; i < 2; ++i) {
    uint8_t *start = mmap(NULL, (size_t)2 * BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED || mprotect(start, BYTES, PROT_READ | PROT_WRITE) != 0) {
      return 1;
    }
    ends[i] = start + BYTES;
  }
  /* A forced width keeps the cost model from choosing scalar code. */
  return enter_scratch_folder(state) || CC(source, "-cl-opt-disable", "-o", "plain.so").status ||
         CC(source, "--width", "32", "-o", "native.so").status ||
         CC(source, "--width", "4", "-o", "narrow.so").status ||
         RUN("env", "CPUDEV_MAX_ISA=x86-64-v3", COMPILER, source, "--width", "16", "-o", "avx2.so")
             .status;
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(rows_of_any_length_agree),
      cmocka_unit_test(vectors_that_lie_far_apart_agree),
      cmocka_unit_test(a_work_item_sees_its_own_stores),
      cmocka_unit_test(an_unsigned_index_may_wrap),
  };
  return cmocka_run_group_tests(tests, set_up, leave_scratch_folder);
}
