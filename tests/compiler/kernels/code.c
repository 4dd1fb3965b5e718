/* The machine code, as the tools that read it see it. */
#include "compiler/kernels/support.h"

static const char saxpy[] = "kernel void saxpy(float a, global const float *x, global float *y) {\n"
                            "  const size_t i = get_global_id(0);\n"
                            "  y[i] += a * x[i];\n"
                            "}\n";

/* Whether one line of `text` has both parts, in this order. */
static bool has_line(const char *text, const char *first, const char *second) {
  for (const char *at = strstr(text, first); at != NULL; at = strstr(at + 1, first)) {
    if (memmem(at, strcspn(at, "\n"), second, strlen(second)) != NULL) {
      return true;
    }
  }
  return false;
}

static void saxpy_fills_the_widest_registers(void **state) {
  (void)state;
  static const char *const cases[][3] = {{"x86-64", "mulps", "%xmm"},
                                         {"x86-64-v3", "vfmadd", "%ymm"},
                                         {"x86-64-v4", "vfmadd", "%zmm"},
                                         {"aarch64", "fmla", ".4s"}};
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    const char *code = assert_quiet(CC_TEXT(saxpy, "-S", "--target", cases[i][0]));
    if (!has_line(code, cases[i][1], cases[i][2])) {
      fail_msg("no %s on %s in:\n%s", cases[i][1], cases[i][2], code);
    }
    assert_lacks(code, "gather");
  }
}

static void contraction_can_be_switched_off(void **state) {
  (void)state;
  write_text("saxpy.cl", saxpy);
  const char *code = assert_quiet(CC_TEXT("#pragma OPENCL FP_CONTRACT OFF\n#include \"saxpy.cl\"\n",
                                          "-S", "--target=x86-64-v3"));
  assert_has(code, "vmul");
  assert_lacks(code, "vfmadd");
}

static void remarks_say_how_each_kernel_runs(void **state) {
  (void)state;
  assert_true(has_line(CC_TEXT(saxpy, "-S", "--remarks", "--width=16").err, "saxpy", "16"));
  assert_true(has_line(CC_TEXT(saxpy, "-S", "--remarks", "--no-vectorize").err, "saxpy", "scalar"));
  const char *hungry = "kernel void k(global int *p) {\n"
                       "  int a[1 << 22]; p += get_global_id(0); a[*p] = 1; *p = a[*p / 2]; }";
  assert_logs(CC_TEXT(hungry, "-S", "--remarks"), 0, "'k': scalar, because its private arrays");
}

static void only_libraries_that_are_called_are_needed(void **state) {
  (void)state;
  assert_quiet(CC_TEXT(saxpy, "-o", "plain.so"));
  assert_lacks(assert_quiet(RUN("readelf", "-d", "plain.so")), "NEEDED");

  assert_quiet(CC_TEXT("kernel void k(global float *p) { *p = fma(p[0], p[1], p[2]); }", "-o",
                       "fma.so", "--target=x86-64"));
  const char *dynamic = assert_quiet(RUN("readelf", "-d", "fma.so"));
  assert_has(dynamic, "[libm.so.6]");
  assert_lacks(dynamic, "sleef");

  assert_quiet(CC_TEXT("kernel void k(global double *p) { *p = tan(*p); }", "-o", "tan.so"));
  assert_has(assert_quiet(RUN("readelf", "-d", "tan.so")), "[libsleef.so.3]");
}

static void the_stack_is_not_executable_and_is_probed(void **state) {
  (void)state;
  const char *source = "kernel void k(global int *p) { int a[50000]; a[p[0]] = 1; *p = a[p[1]]; }";
  assert_quiet(CC_TEXT(source, "-o", "k.so"));
  assert_true(has_line(assert_quiet(RUN("readelf", "-lW", "k.so")), "GNU_STACK", " RW "));
  assert_true(has_line(assert_quiet(CC_TEXT(source, "-S", "--target=x86-64")), "$4096", "%rsp"));
}

static void debuggers_find_names_and_lines(void **state) {
  (void)state;
  write_text("saxpy.cl", saxpy);
  assert_quiet(CC("saxpy.cl", "-o", "plain.so"));
  assert_true(has_line(assert_quiet(RUN("readelf", "-sW", "plain.so")), "FUNC", " saxpy"));
  assert_has(assert_quiet(RUN("readelf", "-SW", "plain.so")), ".eh_frame_hdr");

  assert_quiet(CC("saxpy.cl", "-g", "-o", "debug.so"));
  assert_true(
      has_line(RUN("readelf", "--debug-dump=decodedline", "debug.so").out, "saxpy.cl", " 3 "));
  assert_has(RUN("readelf", "--debug-dump=info", "debug.so").out, "DW_TAG_subprogram");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(saxpy_fills_the_widest_registers),
      cmocka_unit_test(contraction_can_be_switched_off),
      cmocka_unit_test(remarks_say_how_each_kernel_runs),
      cmocka_unit_test(only_libraries_that_are_called_are_needed),
      cmocka_unit_test(the_stack_is_not_executable_and_is_probed),
      cmocka_unit_test(debuggers_find_names_and_lines),
  };
  return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
