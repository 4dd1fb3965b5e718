/* Choosing among builds. test_variants [TARGET]: the one that must win, if the CPU is known. */
#include "runtime/program/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

CPUDEV_DECLARE_VARIANTS(linked_c);
CPUDEV_DECLARE_VARIANTS(linked_cxx);

static const char *const targets[] = {TARGETS};
static const char *expected;

static void selection_takes_the_best(void **state) {
  (void)state;
  uint32_t selected = UINT32_MAX;
  assert_ok(cpudev_select_binary(root_device(), targets, COUNT_OF(targets), &selected));
  assert_string_equal(targets[selected], expected);
}

static void assert_runs_best(cpudev_program program) {
  assert_string_equal(program_text(program, CPUDEV_PROGRAM_INFO_TARGET), expected);
  assert_string_equal(identify(program).target, expected);

  float x[1000];
  float y[1000];
  for (size_t i = 0; i < COUNT_OF(x); ++i) {
    x[i] = y[i] = (float)i;
  }
  const float a = 2;
  const float *input = x;
  float *output = y;
  const cpudev_argument arguments[] = {CPUDEV_ARGUMENT(a), CPUDEV_ARGUMENT(input),
                                       CPUDEV_ARGUMENT(output)};
  cpudev_launch launch = {.struct_size = sizeof launch,
                          .global_size = {COUNT_OF(x)},
                          .arguments = arguments,
                          .argument_count = COUNT_OF(arguments)};
  assert_ok(cpudev_program_get_kernel(program, "saxpy", &launch.kernel));
  assert_ok(cpudev_program_release(program));
  assert_ok(cpudev_device_launch(root_device(), &launch));
  assert_ok(cpudev_kernel_release(launch.kernel));
  for (size_t i = 0; i < COUNT_OF(y); ++i) {
    assert_true(y[i] == 3 * x[i]);
  }
}

static void only_the_best_file_is_loaded(void **state) {
  (void)state;
  unsetenv("TRIPWIRE");
  cpudev_program program;
  assert_ok(cpudev_program_load_variants(root_device(), BUILD_DIRECTORY "/variants", &program));
  assert_string_equal(getenv("TRIPWIRE"), "once");
  assert_runs_best(program);
}

static void a_file_that_cannot_run_is_not_loaded(void **state) {
  (void)state;
  for (size_t i = 0; i < COUNT_OF(targets); ++i) {
    char path[4096];
    snprintf(path, sizeof path, "%s/variants.%s.so", BUILD_DIRECTORY, targets[i]);
    const cpudev_binary binary = {.struct_size = sizeof binary, .path = path};
    char stamped[512];
    unsetenv("TRIPWIRE");
    assert_ok(cpudev_binary_get_target(&binary, sizeof stamped, stamped, NULL));
    assert_string_equal(stamped, targets[i]);
    if (cpudev_target_check(root_device(), targets[i]) != CPUDEV_SUCCESS) {
      cpudev_program program;
      assert_fails(cpudev_program_load_file(root_device(), path, &program),
                   CPUDEV_ERROR_UNSUPPORTED_TARGET, "which this device lacks");
    }
    assert_null(getenv("TRIPWIRE"));
  }
}

static void the_best_linked_table_is_taken(void **state) {
  (void)state;
  cpudev_program program;
  assert_ok(cpudev_program_load_linked(root_device(), linked_c_variants, &program));
  assert_runs_best(program);
}

static void linked_variants_keep_their_own_inline_functions(void **state) {
  (void)state;
  for (size_t i = 0; i < COUNT_OF(targets); ++i) {
    if (cpudev_target_check(root_device(), targets[i]) == CPUDEV_SUCCESS) {
      const cpudev_binary binary = {.struct_size = sizeof binary, .table = linked_cxx_variants[i]};
      cpudev_program program;
      assert_ok(cpudev_program_load(root_device(), &binary, 1, &program));
      const identity found = identify(program);
      assert_string_equal(found.target, targets[i]);
      assert_int_equal(found.edition, 1);
      assert_ok(cpudev_program_release(program));
    }
  }
}

int main(int argc, char **argv) {
  /* The targets are listed in rising order. */
  for (size_t i = 0; i < COUNT_OF(targets); ++i) {
    if (cpudev_target_check(root_device(), targets[i]) == CPUDEV_SUCCESS) {
      expected = targets[i];
    }
  }
  expected = argc > 1 ? argv[1] : expected;
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(selection_takes_the_best),
      cmocka_unit_test(only_the_best_file_is_loaded),
      cmocka_unit_test(a_file_that_cannot_run_is_not_loaded),
      cmocka_unit_test(the_best_linked_table_is_taken),
      cmocka_unit_test(linked_variants_keep_their_own_inline_functions),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
