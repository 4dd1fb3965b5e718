/* Litmus tests of memory order. None depends on timing: each reads the generated code, or stops a
 * kernel at its first write to a page and looks at what another thread would see by then. */
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "compiler/kernels/support.h"

static const char *kernel_with(const char *body) {
  static char source[2048];
  snprintf(source, sizeof source,
           "#define ID get_global_id(0)\n"
           "#define GLOBAL CLK_GLOBAL_MEM_FENCE\n"
           "#define LOCAL CLK_LOCAL_MEM_FENCE\n"
           "#define DEVICE memory_scope_device\n"
           "#define FENCE(flags, order) atomic_work_item_fence(flags, order, DEVICE)\n"
           "#define ADD(p, order) atomic_fetch_add_explicit(p, 1, memory_order_##order, DEVICE)\n"
           "#define LOAD(p, order) atomic_load_explicit(p, memory_order_##order, DEVICE)\n"
           "#define STORE(p, order) atomic_store_explicit(p, 1, memory_order_##order, DEVICE)\n"
           "#define PLAIN(p) ((global int *)(p))\n"
           "kernel void k(global atomic_int *restrict data, global atomic_int *restrict flag,\n"
           "              int n) { %s; }",
           body);
  return source;
}

static const char *code_of(const char *body, const char *form, const char *target) {
  return assert_quiet(CC_TEXT(kernel_with(body), "-cl-std=CL3.0", form, "--target", target));
}

/* Only a full fence keeps a load from passing an earlier store. */
static void store_buffering(void **state) {
  (void)state;
  static const struct {
    const char *fence;
    bool is_full;
    bool is_for_other_threads;
  } cases[] = {
      {"FENCE(GLOBAL, memory_order_seq_cst)", true, true},
      {"FENCE(GLOBAL | LOCAL, (memory_order)n)", true, true},
      {"FENCE(n, memory_order_seq_cst)", true, true},
      {"atomic_work_item_fence(GLOBAL, memory_order_seq_cst, (memory_scope)n)", true, true},
      {"mem_fence(GLOBAL)", true, true},
      {"FENCE(GLOBAL, memory_order_acq_rel)", false, true},
      {"FENCE(GLOBAL, memory_order_acquire)", false, true},
      {"FENCE(GLOBAL, memory_order_release)", false, true},
      {"read_mem_fence(GLOBAL)", false, true},
      {"write_mem_fence(GLOBAL)", false, true},
      {"barrier(GLOBAL)", false, true},
      {"work_group_barrier(n, DEVICE)", false, true},
      {"FENCE(GLOBAL, memory_order_relaxed)", false, false},
      {"FENCE(LOCAL, memory_order_seq_cst)", false, false},
      {"barrier(LOCAL)", false, false},
  };
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    char body[256];
    snprintf(body, sizeof body, "STORE(data, relaxed); %s; PLAIN(data)[1] = LOAD(flag, relaxed)",
             cases[i].fence);
    if ((strstr(code_of(body, "-S", "x86-64"), "mfence") != NULL) != cases[i].is_full ||
        (strstr(code_of(body, "-S", "aarch64"), "dmb") != NULL) != cases[i].is_for_other_threads) {
      fail_msg("%s is compiled to the wrong instruction", cases[i].fence);
    }
  }
}

static void atomics_acquire_and_release_on_aarch64(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"STORE(&flag[ID], release)", "stlr"},
      {"PLAIN(data)[ID] = LOAD(flag, acquire)", "ldar"},
      {"atomic_flag_clear_explicit((global atomic_flag *)flag, (memory_order)n, DEVICE)", "stlr"},
      /* One operation for all lanes. */
      {"PLAIN(data)[ID] = ADD(flag, acq_rel)", "ldaddal"},
      {"PLAIN(data)[ID] = ADD(flag, relaxed)", "ldadd\t"},
      {"atomic_compare_exchange_strong_explicit(flag, &n, 1, memory_order_relaxed,"
       "  memory_order_acquire, DEVICE)",
       "casa"},
      /* A lock, and the last group to finish, as OpenCL C 1.2 has them. */
      {"while (atomic_cmpxchg(PLAIN(flag), 0, 1)) {} ++*PLAIN(data); atomic_dec(PLAIN(flag))",
       "ldaddal"},
      {"PLAIN(data)[ID] = n; write_mem_fence(GLOBAL);"
       "if (atomic_inc(PLAIN(flag)) == n) PLAIN(flag)[1] = PLAIN(data)[0]",
       "ldaddal"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    assert_has(code_of(cases[i][0], "-S", "aarch64+atomics"), cases[i][1]);
  }
}

/* Lanes would notice if the compiler merged the two stores. */
static void a_local_fence_binds_the_compiler(void **state) {
  (void)state;
  assert_has(code_of("local int box[64]; box[ID] = 12345; FENCE(LOCAL, memory_order_release);"
                     "box[ID] = n; PLAIN(data)[ID] = box[n]",
                     "--emit-llvm", "x86-64"),
             "12345");
}

static void only_unordered_additions_are_deferred(void **state) {
  (void)state;
  static const struct {
    const char *body;
    bool is_deferred;
  } cases[] = {
      {"atomic_inc(PLAIN(data) + ID % 7)", true},
      {"for (int i = 0; i < n; ++i) ADD(&data[(ID + i) % 7], relaxed)", true},
      {"ADD(&data[ID % 7], relaxed); ADD(flag, relaxed)", true},
      {"ADD(&data[ID % 7], seq_cst)", true},
      {"for (int i = 0; i < n; ++i) ADD(&data[(ID + i) % 7], release)", false},
      {"ADD(&data[ID % 7], acquire); ADD(&flag[ID % 7], relaxed)", false},
      {"ADD(&data[ID % 7], relaxed); while (!LOAD(flag, relaxed)) {}", false},
  };
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    const char *code = code_of(cases[i].body, "--emit-llvm", "x86-64");
    if ((strstr(code, "alloca { [1024 x") != NULL) != cases[i].is_deferred) {
      fail_msg("wrongly deferred, or not: %s", cases[i].body);
    }
  }
}

enum { COUNTERS = 7, GROUP = 64 };

/* A page of data, then two of flags that cannot be written until a kernel has tried to. */
static int *pages;
static size_t page_size;
static volatile int sum_at_first_flag;

static void look_at_the_data(int signal) {
  (void)signal;
  sum_at_first_flag = 0;
  for (int i = 0; i < COUNTERS; ++i) {
    sum_at_first_flag += pages[i];
  }
  mprotect(pages, 3 * page_size, PROT_READ | PROT_WRITE);
}

/* Runs one group, and returns the sum of its data at the moment of its first write to a flag. */
static int data_seen_with_first_flag(const char *body, const char *library) {
  assert_quiet(CC_TEXT(kernel_with(body), "-cl-std=CL3.0", "-o", library));
  page_size = (size_t)sysconf(_SC_PAGESIZE);
  pages = mmap(NULL, 3 * page_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  assert_true(pages != MAP_FAILED);
  int *flag = pages + page_size / sizeof *pages;
  assert_int_equal(mprotect(flag, 2 * page_size, PROT_READ), 0);
  const int n = 1;
  const cpudev_argument arguments[] = {CPUDEV_ARGUMENT(pages), CPUDEV_ARGUMENT(flag),
                                       CPUDEV_ARGUMENT(n)};
  const cpudev_launch launch = {.struct_size = sizeof launch,
                                .kernel = load_kernel(library, "k"),
                                .global_size = {GROUP},
                                .local_size = {GROUP},
                                .arguments = arguments,
                                .argument_count = COUNT_OF(arguments)};
  struct sigaction before;
  sum_at_first_flag = -1;
  sigaction(SIGSEGV, &(struct sigaction){.sa_handler = look_at_the_data}, &before);
  const cpudev_status status = cpudev_device_launch(the_device(), &launch);
  sigaction(SIGSEGV, &before, NULL);
  assert_ok(status);
  assert_ok(cpudev_kernel_release(launch.kernel));
  assert_int_equal(munmap(pages, 3 * page_size), 0);
  return sum_at_first_flag;
}

static void message_passing(void **state) {
  (void)state;
  static const struct {
    const char *body;
    int least;
  } cases[] = {
      {"ADD(&data[ID % 7], seq_cst); ADD(flag, seq_cst)", 1},
      {"ADD(&data[ID % 7], relaxed); ADD(flag, release)", 1},
      {"ADD(&data[ID % 7], relaxed); atomic_fetch_add_explicit(flag, 1, (memory_order)(n + 2), "
       "DEVICE)",
       1},
      {"ADD(&data[6 - ID % 7], relaxed); ADD(&flag[ID % 2 + 8], release)", 1},
      {"ADD(&data[ID % 7], relaxed); STORE(flag, release)", 1},
      {"ADD(&data[ID % 7], relaxed); FENCE(GLOBAL, memory_order_release); ADD(flag, relaxed)", 1},
      {"atomic_inc(PLAIN(data) + ID % 7); mem_fence(GLOBAL); atomic_inc(PLAIN(flag))", 1},
      {"PLAIN(data)[ID] = 1; ADD(flag, release); PLAIN(data)[ID] = 0", 1},
      /* A release sequence: the relaxed addition carries on the release before it. */
      {"ADD(&data[ID % 7], relaxed); ADD(flag, release); ADD(flag, relaxed)", 1},
      /* One item speaks for its group. */
      {"ADD(&data[ID % 7], relaxed); barrier(GLOBAL); if (ID == 0) ADD(flag, release)", GROUP},
      {"ADD(&data[ID % 7], relaxed); work_group_barrier(GLOBAL, DEVICE);"
       "if (ID == 0) ADD(flag, relaxed)",
       GROUP},
  };
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    char library[32];
    snprintf(library, sizeof library, "passing%zu.so", i);
    const int seen = data_seen_with_first_flag(cases[i].body, library);
    if (seen < cases[i].least) {
      fail_msg("the flag came with %d of the data in: %s", seen, cases[i].body);
    }
  }
}

/* An item's additions to one counter keep their order, so the counter never falls below zero. The
 * two flags push each other out of the table of deferred additions, while the group still runs. */
static void coherence(void **state) {
  (void)state;
  const char *body = "atomic_inc(PLAIN(data) + ID % n); atomic_add(PLAIN(data), -1);"
                     "atomic_inc(PLAIN(flag) + 8 + ID % 2 * 1024)";
  assert_in_range(data_seen_with_first_flag(body, "coherence.so"), 0, GROUP);
}

/* The counters are more than the table of deferred additions holds, and each sum has a carry. A
 * group makes enough additions for the table to close and open again. */
static void wide_counters_get_their_sums(void **state) {
  (void)state;
  enum { WORDS = 15000, ROUNDS = 5 };
  const char *body = "for (int i = ID; i < 5 * n; i += get_global_size(0)) {"
                     "  atom_add((global long *)data + i % n, 0xF0000000L);"
                     "  atom_sub((global long *)data + i % n, i % n);"
                     "}";
  assert_non_null(strstr(code_of(body, "--emit-llvm", "x86-64"), "alloca { [1024 x"));
  assert_quiet(CC_TEXT(kernel_with(body), "-cl-std=CL3.0", "-o", "wide.so"));
  static int64_t sums[WORDS];
  const void *data = sums;
  const void *flag = NULL;
  const int n = WORDS;
  const cpudev_argument arguments[] = {CPUDEV_ARGUMENT(data), CPUDEV_ARGUMENT(flag),
                                       CPUDEV_ARGUMENT(n)};
  const cpudev_launch launch = {.struct_size = sizeof launch,
                                .kernel = load_kernel("wide.so", "k"),
                                .global_size = {(size_t)3 * GROUP},
                                .local_size = {GROUP},
                                .arguments = arguments,
                                .argument_count = COUNT_OF(arguments)};
  assert_ok(cpudev_device_launch(the_device(), &launch));
  assert_ok(cpudev_kernel_release(launch.kernel));
  for (int i = 0; i < WORDS; ++i) {
    assert_int_equal(sums[i], ROUNDS * (INT64_C(0xF0000000) - i));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(store_buffering),
      cmocka_unit_test(atomics_acquire_and_release_on_aarch64),
      cmocka_unit_test(a_local_fence_binds_the_compiler),
      cmocka_unit_test(only_unordered_additions_are_deferred),
      cmocka_unit_test(message_passing),
      cmocka_unit_test(coherence),
      cmocka_unit_test(wide_counters_get_their_sums),
  };
  return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
