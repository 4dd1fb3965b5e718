/* The fragments of targets.md and kernel-format.md. A declaration that differs from kernel.h's does
 * not compile. */
#include "extra_features.inc"

#include <string.h>

#include "entry_function.inc"
#include "root.h"
#include "table_function.inc"

int32_t entry(const cpudev_kernel_state *state, uint64_t first_group, uint64_t end_group) {
  return 0;
}

static const cpudev_kernel_desc idle = {.struct_size = sizeof idle, .name = "idle", .entry = entry};
CPUDEV_LIBRARY(&idle)

static void extra_features_reach_the_table(void **state) {
  assert_non_null(strstr(cpudev_library_table()->target, "+amx_tile+amx_bf16"));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(extra_features_reach_the_table)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
