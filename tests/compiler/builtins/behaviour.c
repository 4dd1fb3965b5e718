/* Runs the kernels of behaviour.cl, and checks what the options and printf do. */
#include <fcntl.h>
#include <math.h>
#include <unistd.h>

#include "compiler/builtins/support.h"

#define KERNELS BUILTINS_TESTS_DIR "/behaviour.cl"
#define ELEMENTS BUILTINS_TESTS_DIR "/elements.cl"
#define SHUFFLES BUILTINS_TESTS_DIR "/shuffles.cl"

enum { ITEMS = 32 };

static void run_checks(const char *target, const char *file, const char *option) {
  cpudev_program program = build_for(target, file, option);
  char names[512];
  assert_ok(cpudev_program_get_info(program, CPUDEV_PROGRAM_INFO_KERNEL_NAMES, sizeof names, names,
                                    NULL));
  for (char *rest = names; rest != NULL;) {
    const char *name = strsep(&rest, ";");
    int failed_line[ITEMS] = {0};
    const int zeros[ITEMS] = {0};
    _Alignas(128) char memory[4096] = {0};
    RUN_KERNEL(program, name, ITEMS, ITEMS, failed_line, zeros, memory);
    for (int item = 0; item < ITEMS; ++item) {
      if (failed_line[item] != 0) {
        fail_msg("%s:%d: fails in item %d on %s", file, failed_line[item], item, target);
      }
    }
  }
  assert_ok(cpudev_program_release(program));
}

static void the_kernels_pass_their_checks(void **state) {
  (void)state;
  const char *targets[MOST_TARGETS];
  run_checks(targets[distinct_targets(targets) - 1], KERNELS, NULL);
}

static void they_pass_unoptimised_on_the_plainest_target(void **state) {
  (void)state;
  const char *targets[MOST_TARGETS];
  distinct_targets(targets);
  run_checks(targets[0], KERNELS, "-cl-opt-disable");
}

/* Each target has its own instructions for these, and so has each length of a vector. */
static void shuffles_by_data_pick_the_right_elements(void **state) {
  (void)state;
  const char *targets[MOST_TARGETS];
  for (size_t i = distinct_targets(targets); i-- > 0;) {
    run_checks(targets[i], SHUFFLES, "--width=1");
    run_checks(targets[i], SHUFFLES, "--width=4");
  }
}

static void whole_vectors_agree_with_their_elements(void **state) {
  (void)state;
  const char *targets[MOST_TARGETS];
  const size_t count = distinct_targets(targets);
  run_checks(targets[count - 1], ELEMENTS, "--width=1");
  for (size_t i = 0; i < count; ++i) {
    run_checks(targets[i], ELEMENTS, "--width=8");
  }
}

static const char *const hot_functions =
    "kernel void k(global float *v, global half *h) {\n"
    "  size_t i = get_global_id(0);\n"
    "  float x = vload_half(i, h);\n"
    "  v[i] = exp(x) + log(x) + pow(x, v[i]) + tanh(x) + atan(x) + erf(x) + rsqrt(x) + floor(x);\n"
    "}\n";

static void the_hot_functions_need_no_library_on_any_target(void **state) {
  (void)state;
  static const char *const targets[] = {"x86-64", "x86-64-v3", "x86-64-v4", "aarch64"};
  for (size_t i = 0; i < COUNT_OF(targets); ++i) {
    assert_quiet(CC_TEXT(hot_functions, "--target", targets[i], "--width", "4", "-o", "k.so"));
    assert_lacks(assert_quiet(RUN("readelf", "--dynamic", "k.so")), "NEEDED");
  }
}

static void relaxed_maths_takes_the_native_forms(void **state) {
  (void)state;
  const char *source = "kernel void k(global int *out) {\n"
                       "  float x = *out + 0.5f;\n"
                       "  *out = 10000 * fmin(sin(x) + cos(x) + sqrt(x) + powr(x, x), 10 * x);\n"
                       "}\n";
  assert_has(assert_quiet(CC_TEXT(source, "-S", "-o", "-")), "Sleef_");
  assert_lacks(assert_quiet(CC_TEXT(source, "-cl-fast-relaxed-math", "-S", "-o", "-")), "Sleef_");
  assert_quiet(CC_TEXT(source, "-cl-fast-relaxed-math", "-o", "k.so"));
  assert_int_equal(answer_of("k.so"), (int)(10000 * (sin(0.5) + cos(0.5) + 2 * sqrt(0.5))));
}

/* Every step is a normal number, but the constants together are not. */
static void relaxed_maths_keeps_huge_and_tiny_constants_apart(void **state) {
  (void)state;
  FILE *source = create_source();
  fputs("kernel void k(global float *x) {\n"
        "  x[0] = x[0] / 6e23f / 1e15f;\n"
        "  x[1] = x[1] * 6e-34f * 1e-6f;\n"
        "  x[2] = x[2] / 3e19f / x[4] / 3e19f;\n"
        "  x[3] = x[3] / 1e-30f / 1e-30f;\n"
        "}\n",
        source);
  fclose(source);
  float x[] = {1e30F, 5e20F, 1e30F, 1e-30F, 2};
  const double wanted[] = {1e30 / 6e38, 5e20 * 6e-40, 1e30 / 18e38, 1e30};
  cpudev_program program = build_for("native", SOURCE, "-cl-fast-relaxed-math");
  run_kernel(program, "k", 1, 0, CPUDEV_LAUNCH_FLUSH_TO_ZERO, (const void *[]){x, NULL});
  for (size_t i = 0; i < COUNT_OF(wanted); ++i) {
    assert_true(fabs(x[i] / wanted[i] - 1) < 1e-6);
  }
  assert_ok(cpudev_program_release(program));
}

/* What the kernel prints. It lasts until the next run. */
static const char *printed_by(cpudev_program program, const char *name, size_t items,
                              int *results) {
  fflush(stdout);
  const int saved = dup(STDOUT_FILENO);
  const int file = creat("printed", 0600);
  if (saved < 0 || file < 0) {
    fail_msg("cannot capture standard output");
    return "";
  }
  dup2(file, STDOUT_FILENO);
  RUN_KERNEL(program, name, items, items, results);
  fflush(stdout);
  dup2(saved, STDOUT_FILENO);
  close(saved);
  close(file);
  return TEXT_OF("printed");
}

static void printf_formats(void **state) {
  (void)state;
  static const struct {
    const char *arguments;
    const char *text;
    int result;
  } cases[] = {
      {"\"100%% %s|%-4s|%.2s|%c\", \"a\", \"b\", \"cde\", 'f'", "100% a|b   |cd|f", 0},
      {"\"%d %+5i %u %#x %o %hhd %hu\", -1, 2, -1, 255, 8, 255, -1",
       "-1    +2 4294967295 0xff 10 -1 65535", 0},
      {"\"%ld %lx %zu\", LONG_MIN, ULONG_MAX, sizeof(int)",
       "-9223372036854775808 ffffffffffffffff 4", 0},
      {"\"%f %08.2f %e %G %a %f\", 1.5f, -2.0, 1e10, 1e-10f, 1.0, INFINITY",
       "1.500000 -0002.00 1.000000e+10 1E-10 0x1p+0 inf", 0},
      {"\"%2.1v4hlf|%v2lg\", (float4)(1, 2, 3, 4), (double2)(0.5, 8)", "1.0,2.0,3.0,4.0|0.5,8", 0},
      {"\"%g|%.2v2hf\", 0.1h, (half2)(0.25h, -8)", "0.0999756|0.25,-8.00", 0},
      {"\"%#v3hhx|%v2hd|%v2hlu|%v2ld\", (uchar3)(1, 2, 250), (short2)-3, (uint2)-1, (long2)-4",
       "0x1,0x2,0xfa|-3,-3|4294967295,4294967295|-4,-4", 0},
      {"\"%v16hhu\", (uchar16)((uchar8)1, (uchar8)200)",
       "1,1,1,1,1,1,1,1,200,200,200,200,200,200,200,200", 0},
      {"*out ? \"yes %d\" : \"no %d\", 1", "no 1", 0},
      {"\"\"", "", 0},
      {"\"%d and %d!\", 1", "1 and %d!", -1},
      {"\"%s\", 5", "%s", -1},
      {"\"%n\", out", "%n", -1},
      {"\"50%\"", "50%", -1},
  };
  FILE *source = create_source();
  fputs("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n", source);
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    fprintf(source, "kernel void k%zu(global int *out) { *out = printf(%s); }\n", i,
            cases[i].arguments);
  }
  fputs("kernel void wide(global int *out) { printf(\"%70000d\", 1); }\n"
        "kernel void some(global int *out) {\n"
        "  int i = get_global_id(0);\n"
        "  if (i % 9 == 1) printf(\"<%02d>\", i);\n"
        "}\n",
        source);
  fclose(source);

  cpudev_program program = build_for("native", SOURCE, "-w");
  int result = 0;
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    char name[8];
    snprintf(name, sizeof name, "k%zu", i);
    result = 0;
    assert_string_equal(printed_by(program, name, 1, &result), cases[i].text);
    assert_int_equal(result, cases[i].result);
  }
  assert_int_equal(strlen(printed_by(program, "wide", 1, &result)), 70000);
  assert_string_equal(printed_by(program, "some", 30, &result), "<01><10><19><28>");
  assert_ok(cpudev_program_release(program));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_kernels_pass_their_checks),
      cmocka_unit_test(they_pass_unoptimised_on_the_plainest_target),
      cmocka_unit_test(shuffles_by_data_pick_the_right_elements),
      cmocka_unit_test(whole_vectors_agree_with_their_elements),
      cmocka_unit_test(the_hot_functions_need_no_library_on_any_target),
      cmocka_unit_test(relaxed_maths_takes_the_native_forms),
      cmocka_unit_test(relaxed_maths_keeps_huge_and_tiny_constants_apart),
      cmocka_unit_test(printf_formats),
  };
  return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
