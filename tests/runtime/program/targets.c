#include "runtime/program/support.h"

#include <stdlib.h>
#include <string.h>

#if defined(__x86_64__)
#define OWN "x86-64"
#define FOREIGN "aarch64"
#elif defined(__aarch64__)
#define OWN "aarch64"
#define FOREIGN "x86-64"
#else
#define OWN "native_cpu"
#define FOREIGN "x86-64"
#endif

static void spellings_have_one_canonical_form(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"x86_64", "x86-64"},
      {"AMD64", "x86-64"},
      {"x86-64-v1", "x86-64"},
      {"X86_64_V3", "x86-64-v3"},
      {" x86-64-v2\r\n", "x86-64-v2"},
      {"arm64", "aarch64"},
      {"NATIVE-CPU", "native_cpu"},
      {"x86-64-v3+avx2+SSE4.2", "x86-64-v3"},
      {"x86-64+sse4.2+popcnt+cx16+sahf", "x86-64-v2"},
      {"x86-64+avx2", "x86-64+avx2"},
      {"x86-64-v4+amx-bf16", "x86-64-v4+amx_tile+amx_bf16"},
      {"x86-64-v4+amx_bf16+amx_tile", "x86-64-v4+amx_tile+amx_bf16"},
      {"x86-64-v4+avx512vnni", "x86-64-v4+avx512_vnni"},
      {"aarch64+sve+sve2+neon", "aarch64+sve2"},
      {"aarch64+dotprod+lse", "aarch64+atomics+asimddp"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    char name[64];
    size_t size = 0;
    assert_ok(cpudev_target_get_name(cases[i][0], 0, NULL, &size));
    assert_int_equal(size, strlen(cases[i][1]) + 1);
    assert_ok(cpudev_target_get_name(cases[i][0], size, name, NULL));
    assert_string_equal(name, cases[i][1]);
  }
}

static void what_is_unknown_is_named(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"", "\"\" is not a CPU target"},
      {"spir64", "\"spir64\" is not a CPU target"},
      {"x86-64-v5", "\"x86-64-v5\" is not a CPU target"},
      {"x86-64+", "\"\" is not a known feature"},
      {"x86-64+avx2+warp", "\"warp\" is not a known feature of x86-64"},
      {"x86-64+sve", "\"sve\" is not a known feature of x86-64"},
      {"native_cpu+avx2", "\"avx2\" is not a known feature of native_cpu"},
  };
  size_t size = 0;
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    assert_fails(cpudev_target_get_name(cases[i][0], 0, NULL, &size),
                 CPUDEV_ERROR_UNSUPPORTED_TARGET, cases[i][1]);
    assert_fails(cpudev_target_check(root_device(), cases[i][0]), CPUDEV_ERROR_UNSUPPORTED_TARGET,
                 cases[i][1]);
  }
  assert_fails(cpudev_target_check(root_device(), FOREIGN), CPUDEV_ERROR_UNSUPPORTED_TARGET,
               "another architecture");
  static char endless[100000];
  memset(endless, '+', sizeof endless - 1);
  assert_fails(cpudev_target_check(root_device(), endless), CPUDEV_ERROR_UNSUPPORTED_TARGET,
               "past the limit");
}

static void foreign_targets_are_skipped_and_ties_go_to_the_first(void **state) {
  (void)state;
  const char *const targets[] = {"spir64", FOREIGN, OWN, "native_cpu", OWN, "nvptx64"};
  uint32_t selected = 0;
  assert_ok(cpudev_select_binary(root_device(), targets, COUNT_OF(targets), &selected));
  assert_int_equal(selected, 2);
  assert_ok(cpudev_select_binary(root_device(), targets + 3, 1, &selected));
  assert_int_equal(selected, 0);
}

static void selection_checks_its_arguments(void **state) {
  (void)state;
  const cpudev_device device = root_device();
  const char *const targets[] = {"spir64", FOREIGN, NULL};
  uint32_t selected = 77;
  assert_fails(cpudev_select_binary((cpudev_device){0}, NULL, 0, NULL),
               CPUDEV_ERROR_INVALID_NULL_HANDLE, "device");
  assert_fails(cpudev_select_binary((cpudev_device){device.id + 1}, targets, 1, &selected),
               CPUDEV_ERROR_INVALID_HANDLE, "device");
  assert_fails(cpudev_select_binary(device, NULL, 0, &selected), CPUDEV_ERROR_INVALID_NULL_POINTER,
               "targets");
  assert_fails(cpudev_select_binary(device, targets, 1, NULL), CPUDEV_ERROR_INVALID_NULL_POINTER,
               "selected");
  assert_fails(cpudev_select_binary(device, targets, 3, &selected),
               CPUDEV_ERROR_INVALID_NULL_POINTER, "targets[2]");
  assert_fails(cpudev_select_binary(device, targets, 0, &selected), CPUDEV_ERROR_INVALID_SIZE,
               "count");
  assert_fails(cpudev_select_binary(device, targets, 2, &selected), CPUDEV_ERROR_INVALID_BINARY,
               FOREIGN " is for another architecture");
  assert_int_equal(selected, 77);
  assert_fails(cpudev_target_check(device, NULL), CPUDEV_ERROR_INVALID_NULL_POINTER, "target");
}

static void amx_runs_only_after_opting_in(void **state) {
  (void)state;
  assert_fails(cpudev_target_check(root_device(), "x86-64+amx_tile"),
               CPUDEV_ERROR_UNSUPPORTED_TARGET, "amx_tile");
  const bool enabled = cpudev_device_enable_amx(root_device()) == CPUDEV_SUCCESS;
  assert_int_equal(cpudev_target_check(root_device(), "x86-64+amx_tile"),
                   enabled ? CPUDEV_SUCCESS : CPUDEV_ERROR_UNSUPPORTED_TARGET);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(spellings_have_one_canonical_form),
      cmocka_unit_test(what_is_unknown_is_named),
      cmocka_unit_test(foreign_targets_are_skipped_and_ties_go_to_the_first),
      cmocka_unit_test(selection_checks_its_arguments),
      cmocka_unit_test(amx_runs_only_after_opting_in),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
