/* Halves in memory, in calls, in collectives and as arguments, and the names of cl_khr_fp16. */
#include "compiler/builtins/builds.h"
#include "compiler/builtins/half_values.h"

enum { ITEMS = 100, GROUP = 40 };

static const char *const kernels_file = BUILTINS_TESTS_DIR "/halves.cl";

static void kernels_pass_their_checks(void **state) {
  static const char *const kernels[] = {"moves", "computes", "shares"};
  build_or_skip(*state, kernels_file);
  for (size_t kernel = 0; kernel < COUNT_OF(kernels); ++kernel) {
    struct {
      int32_t failures[ITEMS];
      uint16_t counted[4 * ITEMS], scratch[4 * ITEMS];
    } memory = {{0}, {0}, {0}};
    for (int i = 0; i < 4 * ITEMS; ++i) {
      memory.counted[i] = nearest_half(i);
    }
    run_on_memory(*state, kernels[kernel], ITEMS, GROUP, &memory, sizeof memory);
    for (int i = 0; i < ITEMS; ++i) {
      if (memory.failures[i] != 0) {
        fail_msg("line %d of halves.cl fails for work-item %d", memory.failures[i], i);
      }
    }
  }
}

static void a_target_with_half_arithmetic_uses_it(void **state) {
  (void)state;
  const char *code = assert_quiet(
      CC(kernels_file, "-cl-std=CL3.0", "--target", "x86-64-v4+avx512_fp16", "-S", "-o", "-"));
  assert_has(code, "vaddph");
  assert_lacks(code, "hf2");
}

#define ENABLE "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"

static void halves_are_arguments(void **state) {
  (void)state;
  assert_quiet(CC_TEXT(ENABLE "kernel void k(char c, half x, half3 v, global half *out) {\n"
                              "  *out = c + x * v.z;\n"
                              "}",
                       "-o", "k.so"));
  const int8_t c = 3;
  const uint16_t x = nearest_half(1.5), v[4] = {0, 0, nearest_half(-5)};
  uint16_t result = 0, *out = &result;
  const cpudev_argument arguments[] = {CPUDEV_ARGUMENT(c), CPUDEV_ARGUMENT(x), CPUDEV_ARGUMENT(v),
                                       CPUDEV_ARGUMENT(out)};
  const cpudev_launch launch = {.struct_size = sizeof launch,
                                .kernel = load_kernel("k.so", "k"),
                                .global_size = {1},
                                .arguments = arguments,
                                .argument_count = COUNT_OF(arguments)};
  assert_ok(cpudev_device_launch(the_device(), &launch));
  assert_ok(cpudev_kernel_release(launch.kernel));
  assert_int_equal(result, nearest_half(-4.5));
}

/* Each gives 8. */
static void a_program_keeps_its_own_names(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"typedef struct { int a, b; } half2; half2 f(void) { return (half2){3, 5}; }\n"
       "kernel void k(global int *out) { int half4 = f().a; *out = half4 + f().b; }",
       "-O2"},
      {"#define HALF_MAX 5\n#ifndef M_PI_H\n#define M_PI_H 2\n#endif\n"
       "constant int HALF_MIN = 1; int as_half(int x) { return x; }\n"
       "kernel void k(global int *out) { *out = as_half(HALF_MAX + M_PI_H + HALF_MIN); }",
       "-O2"},
      {"kernel void k(global int *out) { *out = sizeof(half2); }", "-Dhalf2=float2"},
      {"kernel void k(global int *out) { *out = 2 * sizeof(half); }", "-Dhalf=float"},
      {ENABLE "kernel void k(global int *out) { *out = HALF_DIG + HALF_MAX; }", "-DHALF_MAX=5"},
      {"kernel void k(global int *out) { *out = sizeof(half4); }", "-O2"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    assert_quiet(CC_TEXT(cases[i][0], cases[i][1], "-o", "k.so"));
    assert_int_equal(answer_of("k.so"), 8);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      ON(kernels_pass_their_checks, "native", "-O2"),
      ON(kernels_pass_their_checks, "native", "--no-vectorize"),
      ON(kernels_pass_their_checks, "x86-64-v3", "--width=8"),
      ON(kernels_pass_their_checks, "x86-64", "--width=4"),
      ON(kernels_pass_their_checks, "x86-64", "-cl-opt-disable"),
      EMULATED(kernels_pass_their_checks, "aarch64", "--width=4", "cortex-a53"),
      EMULATED(kernels_pass_their_checks, "aarch64+asimdhp", "--width=8", "neoverse-n1"),
      cmocka_unit_test(a_target_with_half_arithmetic_uses_it),
      cmocka_unit_test(halves_are_arguments),
      cmocka_unit_test(a_program_keeps_its_own_names),
  };
  return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
