/* Recursive functions give what the host's do, and fail cleanly where they go too deep. */
#include <stdio.h>

#include "compiler/kernels/support.h"

enum { ITEMS = 44, GROUP = 22 };

/* Both languages can compile this text. */
#define SHARED_CODE(...)                                                                           \
  __VA_ARGS__                                                                                      \
  static const char shared_code[] = #__VA_ARGS__;

// clang-format off
// NOLINTBEGIN(misc-no-recursion)
SHARED_CODE(
  typedef struct { unsigned words[3]; } triple;

  static unsigned fibonacci(unsigned n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

  static unsigned odd_steps(unsigned n, triple t);
  static unsigned even_steps(unsigned n) {
    const triple t = {{n, n + 1, n + 2}};
    return n == 0 ? 1 : odd_steps(n - 1, t) * 3 + t.words[n % 3];
  }
  static unsigned odd_steps(unsigned n, triple t) {
    t.words[n % 3] += 5;
    return n == 0 ? 2 : (even_steps(n - 1) ^ t.words[(n + 1) % 3]) + fibonacci(n % 5);
  }

  static void sort(unsigned *values, int count) {
    if (count < 2) {
      return;
    }
    int low = 0;
    for (int i = 1; i < count; ++i) {
      if (values[i] < values[0]) {
        const unsigned moved = values[++low];
        values[low] = values[i];
        values[i] = moved;
      }
    }
    const unsigned pivot = values[0];
    values[0] = values[low];
    values[low] = pivot;
    sort(values, low);
    sort(values + low + 1, count - low - 1);
  }

  static triple branches(unsigned depth, unsigned *above) {
    unsigned own[2] = {depth, *above};
    triple sum = {{0, 1, 2}};
    for (unsigned i = 0; i < depth; ++i) {
      if ((own[1] + i) % 3 != 0) {
        sum.words[i % 3] += branches(i, &own[i % 2]).words[1] + own[0];
      }
    }
    *above += sum.words[0] + own[1];
    return sum;
  }

  static unsigned all_of_them(unsigned id) {
    unsigned values[9];
    for (unsigned i = 0; i < 9; ++i) {
      values[i] = (id + 3) * (i + 7) * 2654435761U >> 20;
    }
    sort(values, 9);
    const triple t = branches(id % 6, &values[0]);
    return fibonacci(id % 13) + even_steps(id % 11) + odd_steps(id % 4, t) + values[0] +
           values[id % 9] * 7;
  })
// NOLINTEND(misc-no-recursion)
// clang-format on

static cpudev_status launch_k(const char *library, unsigned *out) {
  const cpudev_argument argument = CPUDEV_ARGUMENT(out);
  const cpudev_launch launch = {.struct_size = sizeof launch,
                                .kernel = load_kernel(library, "k"),
                                .rank = 1,
                                .global_size = {ITEMS},
                                .local_size = {GROUP},
                                .arguments = &argument,
                                .argument_count = 1};
  const cpudev_status status = cpudev_device_launch(the_device(), &launch);
  assert_ok(cpudev_kernel_release(launch.kernel));
  return status;
}

static const char *shared_source(void) {
  static char source[sizeof shared_code + 128];
  snprintf(
      source, sizeof source, "%s%s", shared_code,
      "kernel void k(global uint *out) { out[get_global_id(0)] = all_of_them(get_global_id(0)); }");
  return source;
}

static void results_are_those_of_the_host(void **state) {
  (void)state;
  static const char *const options[][2] = {{"-cl-std=CL1.2", "-g"},
                                           {"-cl-std=CL3.0", "--width=4"},
                                           {"-cl-std=CL3.0", "-cl-opt-disable"}};
  for (size_t index = 0; index < COUNT_OF(options); ++index) {
    assert_quiet(CC_TEXT(shared_source(), options[index][0], options[index][1], "-o", "k.so"));
    unsigned out[ITEMS];
    assert_ok(launch_k("k.so", out));
    for (unsigned id = 0; id < ITEMS; ++id) {
      assert_int_equal(out[id], all_of_them(id));
    }
  }
}

static void so_are_those_on_emulated_aarch64(void **state) {
  (void)state;
  prepare_aarch64();
  assert_quiet(CC_TEXT(shared_source(), "-cl-std=CL3.0", "--target=aarch64", "-o", "arm.so"));
  result_row *out = launch_on_aarch64("./arm.so", (const char *[]){"k", NULL}, ITEMS, GROUP);
  for (unsigned id = 0; id < ITEMS; ++id) {
    assert_int_equal(out[0][id], all_of_them(id));
  }
}

/* Each work-item takes its own number of calls to come to each barrier. */
static void a_recursion_may_have_barriers(void **state) {
  (void)state;
  const char *source =
      "uint walk(local uint *tile, uint n, bool together) {\n"
      "  if (n == 0) return 1;\n"
      "  if (!together) return walk(tile, n - 1, false) * 3 ^ n;\n"
      "  const uint place = get_local_id(0), own = walk(tile, place % 4 + n, false);\n"
      "  tile[place] = own;\n"
      "  barrier(CLK_LOCAL_MEM_FENCE);\n"
      "  const uint other = tile[21 - place];\n"
      "  barrier(CLK_LOCAL_MEM_FENCE);\n"
      "  return walk(tile, n - 1, true) * 5 ^ other; }\n"
      "kernel void k(global uint *out) {\n"
      "  local uint tile[22]; out[get_global_id(0)] = walk(tile, 3, true); }";
  assert_quiet(CC_TEXT(source, "-o", "k.so"));
  unsigned out[ITEMS];
  assert_ok(launch_k("k.so", out));
  for (unsigned id = 0; id < ITEMS; ++id) {
    unsigned expected = 1;
    for (unsigned level = 1; level <= 3; ++level) {
      unsigned other = 1;
      for (unsigned n = 1; n <= (GROUP - 1 - id % GROUP) % 4 + level; ++n) {
        other = other * 3 ^ n;
      }
      expected = expected * 5 ^ other;
    }
    assert_int_equal(out[id], expected);
  }
}

static void only_tail_calls_go_to_any_depth(void **state) {
  (void)state;
  const char *source =
      "uint sum(uint n, uint so_far) { return n == 0 ? so_far : sum(n - 1, so_far ^ n * n); }\n"
      "uint deep(uint n) { return n == 0 ? 1 : deep(n - 1) * 3 ^ n; }\n"
      "kernel void k(global uint *out) {\n"
      "  const size_t id = get_global_id(0); out[id] = deep(out[id]) + sum(100000, 0); }";
  assert_quiet(CC_TEXT(source, "-o", "k.so"));
  unsigned out[ITEMS] = {[30] = 8192};
  assert_fails(launch_k("k.so", out), CPUDEV_ERROR_KERNEL_FAILED,
               "the recursion of 'deep' is over 8192 calls deep");
  assert_int_equal(out[30], 8192);

  unsigned deep = 1;
  unsigned sum = 0;
  for (unsigned n = 1; n <= 100000; ++n) {
    deep = n < 8192 ? deep * 3 ^ n : deep;
    sum ^= n * n;
  }
  memset(out, 0, sizeof out);
  out[30] = 8191;
  assert_ok(launch_k("k.so", out));
  assert_int_equal(out[30], deep + sum);
}

/* The others would loop for ever without the first work-item. */
static void a_failure_ends_its_group(void **state) {
  (void)state;
  static const char *const loops[] = {
      "-DLOOP=while (left != 0) { barrier(1); if (place == 0) --left; barrier(1); }",
      "-DLOOP=while (work_group_any(value != 0)) value /= 2",
      "-DLOOP=if (place == 0) left = 0; if (get_sub_group_id() == 1) while (left != 0)"};
  const char *source =
      "uint deep(uint n) { return n == 0 ? 1 : deep(n - 1) * 3 ^ n; }\n"
      "kernel void k(global uint *out) {\n"
      "  volatile local uint left; left = 3; const size_t place = get_local_id(0);\n"
      "  uint value = work_group_any(1); value += deep(out[get_global_id(0)]);\n"
      "  LOOP; out[get_global_id(0)] = value; }";
  for (size_t index = 0; index < COUNT_OF(loops); ++index) {
    assert_quiet(
        CC_TEXT(source, "-cl-std=CL3.0", "--sub-group-size=16", loops[index], "-o", "k.so"));
    unsigned out[ITEMS] = {100000};
    assert_fails(launch_k("k.so", out), CPUDEV_ERROR_KERNEL_FAILED, "the recursion of 'deep'");
  }
}

static void a_kernel_may_call_itself(void **state) {
  (void)state;
  assert_quiet(CC_TEXT("kernel void k(global int *out) {"
                       "  const int own = ++*out; if (own < 4) k(out); *out = *out * 10 + own; }",
                       "-o", "k.so"));
  assert_int_equal(answer_of("k.so"), 44321);
}

static void a_cycle_that_cannot_be_built_is_named(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"int a[300000]; a[n] = n; return n ? g(n) + a[g(n)] : 0;", "bytes, and the limit is"},
      {"return n ? sub_group_reduce_add(g(n)) : 0;", "it calls a sub-group or work-group function"},
      {"int *a = (int *)(ulong)__builtin_alloca(n); *a = n; return n ? g(*a) ^ *a : 0;",
       "'f' needs a stack whose size is not constant"}};
  for (size_t index = 0; index < COUNT_OF(cases); ++index) {
    char source[256];
    snprintf(source, sizeof source,
             "int g(int); int f(int n) { %s } int g(int n) { return f(n - 1) / 2; }"
             "kernel void k(global int *p) { *p = f(*p); }",
             cases[index][0]);
    const outcome run = CC_TEXT(source, "-cl-std=CL3.0", "-o", "never.so");
    assert_logs(run, 1, "the recursion of 'f' and 'g' cannot be built");
    assert_has(run.err, cases[index][1]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(results_are_those_of_the_host),
      cmocka_unit_test(so_are_those_on_emulated_aarch64),
      cmocka_unit_test(a_recursion_may_have_barriers),
      cmocka_unit_test(only_tail_calls_go_to_any_depth),
      cmocka_unit_test(a_failure_ends_its_group),
      cmocka_unit_test(a_kernel_may_call_itself),
      cmocka_unit_test(a_cycle_that_cannot_be_built_is_named),
  };
  return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
