/* cpudev select */
#include "tools/cpudev/run.h"

#if defined(__x86_64__)
#define BASE "x86-64"
#elif defined(__aarch64__)
#define BASE "aarch64"
#else
#define BASE "native_cpu"
#endif

#define LIBRARY KERNEL_STEM "." BASE ".so"

static void each_loser_gets_a_reason(void **state) {
  (void)state;
  const char *text = output_of(RUN("select", "spir64", "NATIVE_CPU", "native_cpu"));
  assert_ptr_equal(strstr(text, "NATIVE_CPU\n  spir64: "), text);
  assert_contains(text, "  native_cpu: it runs, but ties with NATIVE_CPU");
  assert_string_equal(output_of(RUN("select", "-q", "spir64", "native_cpu")), "native_cpu\n");
  assert_complains(RUN("select", "spir64", "nvptx64"), 1, "nvptx64: ");
}

static void a_better_target_wins(void **state) {
  (void)state;
#ifdef __x86_64__
  assert_contains(output_of(RUN("select", "native_cpu", "amd64")),
                  "amd64\n  native_cpu: it runs, but native_cpu ranks below x86-64\n");
  assert_contains(output_of(RUN_WITH("CPUDEV_MAX_ISA=x86-64", "select", "x86-64-v3", "x86-64")),
                  "avx2");
#else
  skip();
#endif
}

static void files_compete_with_targets(void **state) {
  (void)state;
  assert_string_equal(output_of(RUN("select", "--quiet", "spir64", (LIBRARY), "native_cpu")),
                      LIBRARY "\n");
  assert_complains(RUN("select", "native_cpu", "no such library.so"), 1, "no such library.so");
  assert_complains(RUN("select", "native_cpu", COMMAND), 1, COMMAND);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_loser_gets_a_reason),
      cmocka_unit_test(a_better_target_wins),
      cmocka_unit_test(files_compete_with_targets),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
