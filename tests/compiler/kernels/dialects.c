/* OpenCL C 2.0 and C++ for OpenCL, and the errors for what the device lacks of them. */
#include <stdio.h>

#include "compiler/kernels/support.h"

static void cpp_has_classes_templates_and_lambdas(void **state) {
  (void)state;
  const char *source =
      "namespace shapes {\n"
      "template <class T> struct Span {\n"
      "  T *first; int count;\n"
      "  T *begin() const { return first; }\n"
      "  T *end() const { return first + count; }\n"
      "};\n"
      "struct Counter { int &total; ~Counter() { total += 1000; } };\n"
      "int min(int a, int b) { return a + b; }\n"
      "}\n"
      "template <class T, class F> __attribute__((noinline)) void each(shapes::Span<T> s, F f) {\n"
      "  for (T &x : s) f(x);\n"
      "}\n"
      "constexpr int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }\n"
      "kernel void k(global int *out) {\n"
      "  constexpr int first = factorial(4);\n"
      "  int own[] = {first, min(3, 4), shapes::min(3, 4)}, total = 0;\n"
      "  *out = 100;\n"
      "  const auto add = [&](int x) { total += x; };\n"
      "  { shapes::Counter counter{total}; each(shapes::Span<int>{own, 3}, add); }\n"
      "  each(shapes::Span<int>{out, 1}, add);\n"
      "  if (total < 0) printf(\"%d\", total);\n"
      "  *out = total;\n"
      "}\n";
  static const char *const languages[] = {"-cl-std=CLC++1.0", "-cl-std=clc++2021"};
  for (size_t index = 0; index < COUNT_OF(languages); ++index) {
    assert_quiet(CC_TEXT(source, languages[index], "-o", "k.so"));
    assert_int_equal(answer_of("k.so"), 24 + 3 + 7 + 1000 + 100);
  }
}

static void a_returned_class_initialises_members_and_variables(void **state) {
  (void)state;
  const char *source = "struct Pair { int x, y; MORE };\n"
                       "Pair make(int x) { return {x, 2 * x}; }\n"
                       "struct Box { Pair low, high = make(10); Box(int x) : low(make(x)) {} };\n"
                       "Pair origin = make(100); Box outer(1000);\n"
                       "kernel void k(global int *out) {\n"
                       "  Box own(1); *out = own.low.y + own.high.y + origin.y + outer.low.y; }\n";
  assert_quiet(CC_TEXT(source, "-cl-std=CLC++", "-DMORE=", "-o", "k.so"));
  assert_int_equal(answer_of("k.so"), 2222);
  assert_logs(CC_TEXT(source, "-cl-std=CLC++", "-DMORE=~Pair() {}", "-o", "never.so"), 1,
              ":2:6: error: the result of 'make' cannot initialise a member");
}

static void only_a_reached_use_of_an_absent_feature_fails(void **state) {
  (void)state;
  const char *source =
      "int take(read_only pipe int p) { int x; read_pipe(p, &x); return x; }\n"
      "void spawn(global int *out) {\n"
      "  enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ *out = 1; }); }\n"
      "int add(int x) {\n"
      "  int (^plus)(int) = ^(int y) { return x + y; }; return plus(2); }\n"
      "kernel void k(global int *out PARAMETER) { *out = __OPENCL_C_VERSION__; USE; }\n";
  assert_quiet(CC_TEXT(source, "-cl-std=CL2.0", "-DPARAMETER=", "-DUSE=", "-o", "k.so"));
  assert_int_equal(answer_of("k.so"), 200);

  static const char *const cases[][4] = {
      {"-DPARAMETER=, pipe int p", "-DUSE=take(p)", ":1: 'take' takes 'p'", "pipes are not"},
      {"-DPARAMETER=", "-DUSE=spawn(out)", ":3: 'spawn'", "device-side enqueue is not"},
      {"-DPARAMETER=", "-DUSE=add(1)", ":5: 'add'", "blocks are not"}};
  for (size_t index = 0; index < COUNT_OF(cases); ++index) {
    const char *const *each = cases[index];
    assert_quiet(CC_TEXT(source, "-cl-std=CL2.0", each[0], each[1], "-c", "-o", "k.o"));
    const outcome linked = CC("k.o", "-o", "never.so");
    assert_logs(linked, 1, each[2]);
    assert_has(linked.err, each[3]);
  }
}

static void version_3_takes_unused_functions_of_pipes(void **state) {
  (void)state;
  const char *source = "int take(read_only pipe int p) { int x; read_pipe(p, &x); return x; }\n"
                       "kernel void k(global int *out PARAMETER) { *out = 3; }\n";
  static const char *const languages[] = {"-cl-std=CL3.0", "-cl-std=CLC++2021"};
  for (size_t index = 0; index < COUNT_OF(languages); ++index) {
    assert_quiet(CC_TEXT(source, languages[index], "-DPARAMETER=", "-o", "k.so"));
    assert_int_equal(answer_of("k.so"), 3);
    assert_logs(CC_TEXT(source, languages[index], "-DPARAMETER=, pipe int p", "-o", "never.so"), 1,
                ":2: 'k' takes 'p', but pipes are not supported");
  }
}

static void version_3_takes_unused_functions_that_enqueue(void **state) {
  (void)state;
  const char *source =
      "void spawn(global int *out) {\n"
      "  const ndrange_t range = ndrange_1D(1); clk_event_t done; queue_t q = "
      "get_default_queue();\n"
      "  enqueue_kernel(q, CLK_ENQUEUE_FLAGS_NO_WAIT, range, 0, NULL, &done, ^{ *out = 1; });\n"
      "  release_event(done); *out = get_kernel_work_group_size(^{}); }\n"
      "int add(int x) {\n"
      "  int (^plus)(int) = ^(int y) { return x + y; }; return plus(2); }\n"
      "bool fits(read_only pipe int p) { return is_valid_reserve_id(reserve_read_pipe(p, 1)); }\n"
      "#if !defined(__opencl_c_device_enqueue) && !defined(__BLOCKS__) && !__opencl_c_pipes\n"
      "kernel void k(global int *out) { *out = 3; USE; }\n"
      "#endif\n";
  assert_quiet(CC_TEXT(source, "-cl-std=CL3.0", "-DUSE=", "-o", "k.so"));
  assert_int_equal(answer_of("k.so"), 3);
  assert_logs(CC_TEXT(source, "-cl-std=CL3.0", "-DUSE=spawn(out)", "-o", "never.so"), 1,
              ":2: 'spawn' has a value of type 'ndrange_t', but device-side enqueue is not");
  assert_logs(CC_TEXT(source, "-cl-std=CL3.0", "-DUSE=get_default_queue()", "-o", "never.so"), 1,
              ":9: 'k' has a value of type 'queue_t', but device-side enqueue is not");
  const outcome run = CC_TEXT(source, "-cl-std=CL3.0", "-DUSE=add(1)", "-o", "never.so");
  assert_logs(run, 1, ":6: 'add'");
  assert_has(run.err, "blocks are not supported");

  assert_quiet(CC_TEXT("typedef struct { int head; } queue_t; typedef int ndrange_t;\n"
                       "int enqueue_kernel(queue_t *q, ndrange_t n) { return q->head + n; }\n"
                       "kernel void k(global int *out) {\n"
                       "  queue_t q = {4}; *out = enqueue_kernel(&q, 1); }\n",
                       "-cl-std=CL3.0", "-o", "own.so"));
  assert_int_equal(answer_of("own.so"), 5);
}

static void a_program_may_declare_the_name_of_a_builtin(void **state) {
  (void)state;
  const char *source =
      "constant int bit_reverse[] = {1, 2};\n"
      "enum { sub_group_elect = 4 };\n"
      "int work_group_reduce_add(uint x);\n"
      "int convert_half(float x) { return x; }\n"
      "int to_local(int x) { return 2 * x; }\n"
      "int work_group_reduce_add(uint x) { return x + 1; }\n"
      "kernel void k(global int *out) {\n"
      "  *out = bit_reverse[1] + sub_group_elect + convert_half(8) + to_local(8) +\n"
      "         work_group_reduce_add(31) + (bitfield_extract_unsigned(128, 1, 7));\n"
      "}\n";
  static const char *const languages[] = {"-cl-std=CL1.2", "-cl-std=CL2.0", "-cl-std=CL3.0"};
  for (size_t index = 0; index < COUNT_OF(languages); ++index) {
    assert_quiet(CC_TEXT(source, languages[index], "-o", "k.so"));
    assert_int_equal(answer_of("k.so"), 2 + 4 + 8 + 16 + 32 + 64);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(cpp_has_classes_templates_and_lambdas),
      cmocka_unit_test(a_returned_class_initialises_members_and_variables),
      cmocka_unit_test(only_a_reached_use_of_an_absent_feature_fails),
      cmocka_unit_test(version_3_takes_unused_functions_that_enqueue),
      cmocka_unit_test(version_3_takes_unused_functions_of_pipes),
      cmocka_unit_test(a_program_may_declare_the_name_of_a_builtin),
  };
  return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
