/* The vectorizer's special paths give what unoptimised scalar code gives, over ranges that are too
 * large or too far out for generated kernels. */
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "compiler/kernels/support.h"

static const char source[] = CC_TESTS_DIR "/vectorizer.cl";

enum { WORDS = 1 << 18 };

static const struct {
  const char *name;
  const char *remark;
} kernels[] = {
    {"transposed", "vectorized, "},
    {"transposed_by_groups", "vectorized, "},
    {"narrow_ids", "vectorized, "},
    {"clamped", "vectorized, "},
    {"grid_stride", "vectorized, "},
    {"shared_divisor", "vectorized, "},
    {"tickets", "vectorized, "},
    {"counted", "vectorized, "},
    {"counted_and_read", "vectorized, "},
    {"locked", "scalar, because a loop that reads atomic"},
    {"own_stretch", "vectorized, along"},
    {"divergent_gathers", "scalar, because its loop counts diverge and its loads"},
    {"looked_up_or_zero", "vectorized, "},
    {"clamped_at_the_top", "vectorized, "},
    {"far_local_index", "vectorized, "},
    {"barrier_on_any_turn", "vectorized, "},
    {"spaced_halves", "vectorized, "},
    {"pointer_across_barriers", "scalar, because its loop counts diverge and its loads"},
    {"by_columns", "vectorized, "},
    {"by_depth", "vectorized, "},
    {"by_columns_with_barrier", "vectorized, "},
    {"small_tables", "vectorized, "},
    {"permuted", "vectorized, "},
    {"permuted_stores", "vectorized, "},
    {"adjacent_loads", "vectorized, "},
    {"adjacent_stores", "vectorized, "},
    {"own_rows", "vectorized, "},
    {"long_vectors", "vectorized, "},
    {"chosen_bits", "vectorized, "},
    {"assumes_and_expects", "vectorized, "},
    {"flags", "vectorized, "},
    {"array_of_vectors", "vectorized, "},
};

static const cpudev_launch ranges[] = {
    {.rank = 1, .global_size = {1}},
    {.rank = 1, .global_size = {1000}, .local_size = {48}},
    {.rank = 1, .global_size = {777}, .global_offset = {INT32_MAX - 100}},
    {.rank = 1, .global_size = {777}, .global_offset = {UINT32_MAX - 301}, .local_size = {256}},
    {.rank = 2, .global_size = {333, 259}},
    {.rank = 2, .global_size = {333, 259}, .local_size = {16, 3}, .global_offset = {5, 9}},
    {.rank = 2, .global_size = {7, 10007}, .local_size = {2, 32}},
    {.rank = 3, .global_size = {259, 255, 1}, .local_size = {1, 1, 1}},
    {.rank = 3, .global_size = {70, 35, 5}, .local_size = {32, 4, 2}},
    {.rank = 3, .global_size = {9, 41, 150}, .local_size = {2, 16, 32}, .global_offset = {1, 2, 3}},
};

static uint32_t noise[WORDS];

static void launch_on(cpudev_kernel kernel, cpudev_launch launch, uint32_t *out,
                      const uint32_t *in) {
  const cpudev_argument arguments[] = {CPUDEV_ARGUMENT(out), CPUDEV_ARGUMENT(in)};
  launch.struct_size = sizeof launch;
  launch.kernel = kernel;
  launch.arguments = arguments;
  launch.argument_count = 2;
  assert_ok(cpudev_device_launch(the_device(), &launch));
}

static void run(cpudev_kernel kernel, cpudev_launch launch, uint32_t *out) {
  memset(out, 0, WORDS * sizeof *out);
  launch_on(kernel, launch, out, noise);
}

static void agrees_with_plain_code(const char *library) {
  static uint32_t expected[WORDS];
  static uint32_t actual[WORDS];
  for (size_t k = 0; k < sizeof kernels / sizeof *kernels; ++k) {
    const cpudev_kernel plain = load_kernel("plain.so", kernels[k].name);
    const cpudev_kernel vectorized = load_kernel(library, kernels[k].name);
    for (size_t r = 0; r < sizeof ranges / sizeof *ranges; ++r) {
      run(plain, ranges[r], expected);
      run(vectorized, ranges[r], actual);
      if (memcmp(expected, actual, sizeof actual) != 0) {
        fail_msg("%s differs over range %zu", kernels[k].name, r);
      }
    }
    assert_ok(cpudev_kernel_release(plain));
    assert_ok(cpudev_kernel_release(vectorized));
  }
}

static void takes_the_special_paths(const char *target, const char *library) {
  const outcome build = CC(source, "--target", target, "--remarks", "-o", library);
  for (size_t k = 0; k < sizeof kernels / sizeof *kernels; ++k) {
    char line[128];
    snprintf(line, sizeof line, "kernel '%s': %s", kernels[k].name, kernels[k].remark);
    assert_logs(build, 0, line);
  }
  assert_logs(build, 0, "wide on axis 1");
  assert_logs(build, 0, "wide on axis 2");
}

static void the_chosen_widths_agree(void **state) {
  (void)state;
  takes_the_special_paths("native", "chosen.so");
  agrees_with_plain_code("chosen.so");
}

/* The costs differ by target, so a path could be lost on a CPU other than this one. */
static void avx2_and_avx512_take_the_same_paths(void **state) {
  (void)state;
#ifdef __x86_64__
  takes_the_special_paths("x86-64-v3", "other.so");
  takes_the_special_paths("x86-64-v4", "other.so");
#else
  skip();
#endif
}

/* A CPU with AVX-512 would otherwise never run this code. */
static void avx2_with_line_numbers_agrees(void **state) {
  (void)state;
  if (cpudev_target_check(the_device(), "x86-64-v3") != CPUDEV_SUCCESS) {
    skip();
  }
  assert_quiet(CC(source, "--target", "x86-64-v3", "--width", "32", "-g", "-o", "avx2.so"));
  agrees_with_plain_code("avx2.so");
}

static void tables_build_without_avx512_byte_instructions(void **state) {
  (void)state;
#ifdef __x86_64__
  assert_quiet(CC_TEXT("kernel void k(global uchar *p, global uchar *table) {"
                       "  p[get_global_id(0)] = table[p[get_global_id(0)] & 15];"
                       "}",
                       "--target", "x86-64-v3+avx512f", "--width", "64", "-o", "partial.so"));
#else
  skip();
#endif
}

/* A check for overflow would bring a second path, which loads lane by lane. */
static void int_indices_need_no_check(void **state) {
  (void)state;
#ifdef __x86_64__
  const char *code =
      assert_quiet(CC_TEXT("kernel void k(global float *out, global float *in, int n, int k) {"
                           "  int i = get_global_id(0);"
                           "  if (i < n) out[i] += in[i + k];"
                           "  if (i < k) out[i + n] += in[n - i] * in[2 * i + k];"
                           "}",
                           "--target", "x86-64-v4", "--emit-llvm", "-o", "-"));
  assert_has(code, "load <");
  assert_lacks(code, "load float,");
#else
  skip();
#endif
}

static void a_short_table_may_end_where_memory_does(void **state) {
  (void)state;
  enum { ENTRIES = 5, ITEMS = 1000 };
  const size_t page = (size_t)sysconf(_SC_PAGESIZE);
  char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  assert_true(pages != MAP_FAILED);
  assert_int_equal(mprotect(pages + page, page, PROT_NONE), 0);
  uint32_t *table = (uint32_t *)(pages + page) - ENTRIES;
  memcpy(table, noise, ENTRIES * sizeof *table);

  /* The second table has no entries, and no item reads it. */
  const cpudev_kernel kernel = load_kernel("chosen.so", "short_table");
  for (uint32_t first = 0; first <= ENTRIES; first += ENTRIES) {
    uint32_t keys[ITEMS];
    for (uint32_t i = 0; i < ITEMS; ++i) {
      keys[i] = first + i % 8;
    }
    launch_on(kernel, (cpudev_launch){.rank = 1, .global_size = {ITEMS}}, keys, table + first);
    for (uint32_t i = 0; i < ITEMS; ++i) {
      const uint32_t key = first + i % 8;
      assert_int_equal(keys[i], key < ENTRIES ? table[key] + ((uint8_t *)table)[key] : key);
    }
  }
  assert_ok(cpudev_kernel_release(kernel));
  assert_int_equal(munmap(pages, 2 * page), 0);
}

static void a_forced_width_on_the_baseline_agrees(void **state) {
  (void)state;
  assert_quiet(CC(source, "--target", "native_cpu", "--width", "8", "-o", "forced.so"));
  agrees_with_plain_code("forced.so");
}

static int set_up(void **state) {
  uint64_t seed = 1;
  for (size_t i = 0; i < WORDS; ++i) {
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    noise[i] = (uint32_t)(seed >> 32);
  }
  return enter_scratch_folder(state) || CC(source, "-cl-opt-disable", "-o", "plain.so").status;
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_chosen_widths_agree),
      cmocka_unit_test(avx2_and_avx512_take_the_same_paths),
      cmocka_unit_test(avx2_with_line_numbers_agrees),
      cmocka_unit_test(tables_build_without_avx512_byte_instructions),
      cmocka_unit_test(int_indices_need_no_check),
      cmocka_unit_test(a_short_table_may_end_where_memory_does),
      cmocka_unit_test(a_forced_width_on_the_baseline_agrees),
  };
  return cmocka_run_group_tests(tests, set_up, leave_scratch_folder);
}
