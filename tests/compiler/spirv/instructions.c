/* What SPIR-V says otherwise than OpenCL C, and the extensions that SYCL's compilers use. */
#include "compiler/builtins/support.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ITEMS = 64, GROUP = 32, SUB_GROUP = 16 };

/* Runs `k(global int *out)`, in which `out` starts as the ids. */
static const int *results_of_module(void) {
  assert_quiet(CC(MODULE, "-o", "k.so"));
  static int out[ITEMS];
  for (int i = 0; i < ITEMS; ++i) {
    out[i] = i;
  }
  cpudev_program program;
  assert_ok(cpudev_program_load_file(the_device(), "k.so", &program));
  RUN_KERNEL(program, "k", ITEMS, GROUP, out);
  assert_ok(cpudev_program_release(program));
  return out;
}

/* The body has `out`, and `i` for its id. */
static const int *results_of(const char *declarations, const char *body, const char *level) {
  FILE *source = create_source();
  fprintf(source,
          "#define BUILTIN __attribute__((overloadable))\n%s\n"
          "kernel void k(global int *out) { int i = get_global_id(0); %s }\n",
          declarations, body);
  fclose(source);
  make_spirv(SOURCE, level);
  return results_of_module();
}

#define assert_each(results, wanted)                                                               \
  do {                                                                                             \
    const int *found = (results);                                                                  \
    for (int i = 0; i < ITEMS; ++i) {                                                              \
      assert_int_equal(found[i], (wanted));                                                        \
    }                                                                                              \
  } while (0)

static void copies_take_events(void **state) {
  (void)state;
  assert_each(results_of("",
                         "local int tile[32]; global int *own = out + 32 * get_group_id(0);"
                         "event_t events[2] = {async_work_group_copy(tile, own, 8, 0)};"
                         "events[1] = async_work_group_copy(tile + 8, own + 8, 24, events[0]);"
                         "wait_group_events(2, events); out[i] = tile[31 - i % 32];",
                         "-O0"),
              i ^ 31);
}

static void dot_products_keep_their_signs(void **state) {
  (void)state;
  assert_each(results_of("BUILTIN int __spirv_SDotKHR_Rint(char4, char4);"
                         "BUILTIN long __spirv_SUDotKHR_Rlong(int, int, int);"
                         "BUILTIN uchar __spirv_UDotAccSatKHR_Ruchar(uchar4, uchar4, uchar);",
                         "out[i] = __spirv_SDotKHR_Rint((char4)-i, (char4)(1, 2, 3, -100)) +"
                         "  (__spirv_SUDotKHR_Rlong(-1, 200 * i % 256, 0) >> 32) +"
                         "  __spirv_UDotAccSatKHR_Ruchar((uchar4)i, (uchar4)1, 200);",
                         "-O0"),
              94 * i - (200 * i % 256 != 0) + (4 * i + 200 < 255 ? 4 * i + 200 : 255));
}

static void carries_and_high_words_are_second_results(void **state) {
  (void)state;
  assert_each(results_of("",
                         "uint sum = 0; ulong rest; int carries = 0;"
                         "for (int n = 0; n < i; ++n)"
                         "  carries += __builtin_add_overflow(sum, 1u << 30, &sum);"
                         "int borrow = __builtin_sub_overflow((ulong)i, 9ul, &rest);"
                         "out[i] = carries + 100 * borrow + 1000 * rest;",
                         "-O0"),
              i / 4 + 100 * (i < 9) + 1000 * (i - 9));
  assert_each(results_of("typedef struct { int2 low, high; } pair;"
                         "BUILTIN pair __spirv_SMulExtended(int2, int2);"
                         "BUILTIN pair __spirv_UMulExtended(int2, int2);",
                         "pair s = __spirv_SMulExtended((int2)(0, i), (int2)-3);"
                         "pair u = __spirv_UMulExtended((int2)(i + 1, 0), (int2)-3);"
                         "out[i] = s.high.y + 10 * u.high.x + 1000 * s.low.y;",
                         "-O0"),
              -(i != 0) + 10 * i - 3000 * i);
}

static void the_common_max_and_min_take_floats(void **state) {
  (void)state;
  assert_each(results_of("BUILTIN float __spirv_ocl_fmax_common(float, float);"
                         "BUILTIN double2 __spirv_ocl_fmin_common(double2, double2);",
                         "out[i] = __spirv_ocl_fmax_common(i, 9) +"
                         "  100 * __spirv_ocl_fmin_common((double2)(0, i), (double2)20).y;",
                         "-O0"),
              (i > 9 ? i : 9) + 100 * (i < 20 ? i : 20));
}

static void bit_instructions_mix_sizes(void **state) {
  (void)state;
  assert_each(results_of("BUILTIN int __spirv_BitCount(long);"
                         "BUILTIN int __spirv_BitFieldSExtract(int, char, long);"
                         "BUILTIN int __spirv_BitFieldUExtract(int, char, long);"
                         "BUILTIN int __spirv_BitFieldInsert(int, int, short, char);",
                         "out[i] = __spirv_BitCount(-1L << i) +"
                         "  100 * __spirv_BitFieldSExtract(i, 5, 1) +"
                         "  1000 * __spirv_BitFieldUExtract(i, 4, 2) +"
                         "  __spirv_BitFieldInsert(0, i, 20, 2);",
                         "-O0"),
              64 - i - 100 * (i / 32) + 1000 * (i / 16) + (i % 4 << 20));
}

static void group_instructions_take_vectors_booleans_and_any_id(void **state) {
  (void)state;
  assert_each(results_of("BUILTIN int2 __spirv_GroupSMin(int, int, int2);"
                         "BUILTIN int2 __spirv_GroupUMin(int, int, int2);"
                         "BUILTIN bool __spirv_GroupBroadcast(int, bool, int);"
                         "BUILTIN bool __spirv_GroupNonUniformAllEqual(int, int2);"
                         "BUILTIN int __spirv_GroupNonUniformShuffle(int, int, long);",
                         "int2 pair = (int2)(1, i - 5);"
                         "out[i] = __spirv_GroupSMin(2, 0, pair).y +"
                         "  100 * __spirv_GroupUMin(2, 0, pair).y +"
                         "  10000 * __spirv_GroupBroadcast(2, i == 3, 3) +"
                         "  20000 * __spirv_GroupNonUniformAllEqual(3, (int2)(i > 40, 1)) +"
                         "  100000 * __spirv_GroupNonUniformShuffle(3, i, 2L);",
                         "-O0"),
              (i < GROUP ? -5 + 10000 : 27 + 2700) + 20000 * (i / SUB_GROUP != 2) +
                  100000 * ((i & -SUB_GROUP) + 2));
}

static void uniform_group_instructions_fold_groups_and_sub_groups(void **state) {
  (void)state;
  /* The first argument is the scope, and the second the kind of fold. */
  assert_each(results_of("BUILTIN int __spirv_GroupBitwiseOrKHR(int, int, int);"
                         "BUILTIN long __spirv_GroupBitwiseAndKHR(int, int, long);"
                         "BUILTIN int __spirv_GroupIMulKHR(int, int, int);",
                         "out[i] = __spirv_GroupBitwiseOrKHR(2, 0, i) +"
                         "  100 * __spirv_GroupBitwiseAndKHR(3, 0, (long)i) +"
                         "  10000 * __spirv_GroupIMulKHR(3, 1, 2);",
                         "-O0"),
              (i | (GROUP - 1)) + 100 * (i & -SUB_GROUP) + 10000 * (2 << i % SUB_GROUP));
}

static void a_sub_group_meets_again_after_a_loop(void **state) {
  (void)state;
  /* The block after the loop lies between its header and its latch. */
  write_text("loop.ll", "declare spir_func i64 @_Z13get_global_idj(i32)\n"
                        "declare spir_func i32 @_Z20sub_group_reduce_addi(i32) convergent\n"
                        "define spir_kernel void @k(ptr addrspace(1) %out) {\n"
                        "entry:\n"
                        "  %id = call spir_func i64 @_Z13get_global_idj(i32 0)\n"
                        "  %own = getelementptr i32, ptr addrspace(1) %out, i64 %id\n"
                        "  %last = load i32, ptr addrspace(1) %own\n"
                        "  br label %header\n"
                        "header:\n"
                        "  %n = phi i32 [0, %entry], [%next, %latch]\n"
                        "  %goes_on = icmp slt i32 %n, %last\n"
                        "  br i1 %goes_on, label %latch, label %after\n"
                        "after:\n"
                        "  %sum = call spir_func i32 @_Z20sub_group_reduce_addi(i32 1)\n"
                        "  store i32 %sum, ptr addrspace(1) %own\n"
                        "  ret void\n"
                        "latch:\n"
                        "  %next = add i32 %n, 1\n"
                        "  store volatile i32 %next, ptr addrspace(1) %own\n"
                        "  br label %header\n"
                        "}\n");
  make_spirv("loop.ll", "-O0");
  assert_each(results_of_module(), SUB_GROUP);
}

static void aliasing_scopes_hold_for_one_iteration(void **state) {
  (void)state;
  /* The load never meets the store of its own iteration, but meets that of the one before. */
  write_text("scopes.ll", "declare spir_func i64 @_Z13get_global_idj(i32)\n"
                          "define spir_kernel void @k(ptr addrspace(1) %out) {\n"
                          "entry:\n"
                          "  %id = call spir_func i64 @_Z13get_global_idj(i32 0)\n"
                          "  %is_first = icmp eq i64 %id, 0\n"
                          "  br i1 %is_first, label %loop, label %end\n"
                          "loop:\n"
                          "  %n = phi i64 [0, %entry], [%next, %loop]\n"
                          "  %next = add i64 %n, 1\n"
                          "  %from = getelementptr i32, ptr addrspace(1) %out, i64 %n\n"
                          "  %to = getelementptr i32, ptr addrspace(1) %out, i64 %next\n"
                          "  %old = load i32, ptr addrspace(1) %from, !alias.scope !2\n"
                          "  %new = add i32 %old, 2\n"
                          "  store i32 %new, ptr addrspace(1) %to, !noalias !2\n"
                          "  %goes_on = icmp ult i64 %next, 63\n"
                          "  br i1 %goes_on, label %loop, label %end\n"
                          "end:\n"
                          "  ret void\n"
                          "}\n"
                          "!0 = distinct !{!0}\n"
                          "!1 = distinct !{!1, !0}\n"
                          "!2 = !{!1}\n");
  make_spirv("scopes.ll", "-O0");
  assert_each(results_of_module(), 2 * i);
  assert_lacks(CC(MODULE, "-S", "--print-before", "close-program").err, "!noalias");
}

static void atomics_keep_their_orders(void **state) {
  (void)state;
  const char *const orders[][2] = {{"relaxed", "i32 3 monotonic"}, {"seq_cst", "i32 3 seq_cst"}};
  for (size_t order = 0; order < COUNT_OF(orders); ++order) {
    char body[256];
    snprintf(body, sizeof body,
             "atomic_exchange_explicit((global atomic_int *)out + i, 3, memory_order_%s,"
             "                         memory_scope_device);",
             orders[order][0]);
    assert_each(results_of("", body, "-O2"), 3);
    const char *code = assert_quiet(CC(MODULE, "--emit-llvm"));
    assert_has(code, orders[order][1]);
    assert_lacks(code, orders[1 - order][1]);
  }
}

static void floats_are_added_and_compared_atomically(void **state) {
  (void)state;
  assert_each(results_of("",
                         "local atomic_float sum, most; local atomic_double least;"
                         "if (i % 32 == 0) {"
                         "  atomic_init(&sum, 0); atomic_init(&most, -1); atomic_init(&least, 99);"
                         "}"
                         "barrier(CLK_LOCAL_MEM_FENCE);"
                         "atomic_fetch_add(&sum, 0.5f); atomic_fetch_max(&most, (float)i);"
                         "atomic_fetch_min(&least, (double)i);"
                         "barrier(CLK_LOCAL_MEM_FENCE);"
                         "out[i] = atomic_load(&sum) + atomic_load(&most) + atomic_load(&least);",
                         "-O2"),
              GROUP / 2 + (i | (GROUP - 1)) + (i & -GROUP));
}

static void hints_and_fast_maths_change_no_exact_result(void **state) {
  (void)state;
  assert_each(results_of("",
                         "if (__builtin_expect(i < 40, 1)) {"
                         "  __builtin_assume(out[i] < 40); out[i] = out[i] * 0.5f + i * 1.5f;"
                         "}",
                         "-cl-fast-relaxed-math"),
              i < 40 ? 2 * i : i);
}

/* Runs the kernel in a process of its own, and returns how that ended. */
static int run_apart(void) {
  fflush(NULL);
  const pid_t child = fork();
  if (child == 0) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (freopen("printed", "w", stdout) != NULL && freopen("errors", "w", stderr) != NULL) {
      results_of_module();
      fflush(NULL);
    }
    _exit(0);
  }
  int status = -1;
  assert_int_equal(waitpid(child, &status, 0), child);
  return status;
}

static void printf_takes_strings_of_any_space(void **state) {
  (void)state;
  write_text(SOURCE, "__attribute__((overloadable)) int __spirv_ocl_printf(global char *, ...);\n"
                     "global char format[] = \"%s %d\\n\", word[] = \"item\";\n"
                     "kernel void k(global int *out) {\n"
                     "  if (get_global_id(0) == 5) __spirv_ocl_printf(format, word, out[5]);\n"
                     "}\n");
  make_spirv(SOURCE, "-O0");
  assert_int_equal(run_apart(), 0);
  assert_string_equal(TEXT_OF("printed"), "item 5\n");
}

static void a_failed_assertion_aborts_with_its_text(void **state) {
  (void)state;
  for (int failing = 37; failing <= 137; failing += 100) {
    FILE *source = create_source();
    fprintf(
        source,
        "global char text[] = \"x < y\", file[] = \"a.cpp\", function[] = \"f()\";\n"
        "void __devicelib_assert_fail(char *t, char *f, int line, char *g, ulong a, ulong b,\n"
        "                             ulong c, ulong d, ulong e, ulong h) {}\n"
        "kernel void k(global int *out) {\n"
        "  size_t i = get_global_id(0);\n"
        "  if (out[i] == %d)\n"
        "    __devicelib_assert_fail(text, file, 9, function, i, 0, 0, get_local_id(0), 0, 0);\n"
        "}\n",
        failing);
    fclose(source);
    make_spirv(SOURCE, "-O0");
    const int status = run_apart();
    assert_int_equal(WIFSIGNALED(status) ? WTERMSIG(status) : status,
                     failing < ITEMS ? SIGABRT : 0);
    assert_string_equal(
        TEXT_OF("errors"),
        failing < ITEMS
            ? "a.cpp:9: f(): global id: [37,0,0], local id: [5,0,0] Assertion `x < y` failed.\n"
            : "");
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(copies_take_events),
      cmocka_unit_test(dot_products_keep_their_signs),
      cmocka_unit_test(carries_and_high_words_are_second_results),
      cmocka_unit_test(the_common_max_and_min_take_floats),
      cmocka_unit_test(bit_instructions_mix_sizes),
      cmocka_unit_test(group_instructions_take_vectors_booleans_and_any_id),
      cmocka_unit_test(uniform_group_instructions_fold_groups_and_sub_groups),
      cmocka_unit_test(a_sub_group_meets_again_after_a_loop),
      cmocka_unit_test(aliasing_scopes_hold_for_one_iteration),
      cmocka_unit_test(atomics_keep_their_orders),
      cmocka_unit_test(floats_are_added_and_compared_atomically),
      cmocka_unit_test(hints_and_fast_maths_change_no_exact_result),
      cmocka_unit_test(printf_takes_strings_of_any_space),
      cmocka_unit_test(a_failed_assertion_aborts_with_its_text),
  };
  return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
