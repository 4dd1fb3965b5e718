/* The fragments of queries.md, containers.md and partitions.md, on a machine with two nodes. */
#define _POSIX_C_SOURCE 200809L
#include <hwloc.h>
#include <stdlib.h>

#include "root.h"

static uint32_t number(cpudev_device device, cpudev_device_info query) {
  uint32_t value;
  assert_ok(cpudev_device_get_info(device, query, sizeof value, &value, NULL));
  return value;
}

static void numbers_and_lists_are_queried(void **state) {
  const cpudev_device device = root_device();
#include "query.inc"
  assert_int_equal(units, 8);
  assert_int_equal(size, 2 * sizeof *caches);
  assert_int_equal(caches[1].level, 3);
  free(caches);
}

static void a_device_is_capped(void **state) {
  const cpudev_device root = root_device();
  cpudev_device device;
#include "capped.inc"
  assert_int_equal(number(device, CPUDEV_DEVICE_INFO_MAX_COMPUTE_UNITS), 4);
  assert_int_equal(number(device, CPUDEV_DEVICE_INFO_SPIN_TIME), 0);
}

static int32_t render_tiles(void *rendered, uint64_t begin, uint64_t end) {
  __atomic_fetch_add((uint64_t *)rendered, end - begin, __ATOMIC_RELAXED);
  return end - begin > 4;
}

static void a_range_is_capped(void **state) {
  const cpudev_device root = root_device();
  uint64_t rendered = 0;
  void *scene = &rendered;
#include "max_range.inc"
  assert_no_call_failed();
  assert_int_equal(rendered, 10000);
}

static void a_device_is_split_by_node(void **state) {
  const cpudev_device root = root_device();
#include "split_by_node.inc"
  assert_no_call_failed();
  assert_int_equal(count, 2);
}

static void a_device_is_made_of_a_cpuset(void **state) {
  cpudev_platform platform;
  cpudev_device device;
  assert_ok(cpudev_platform_get(1, &platform, NULL));
#include "from_cpuset.inc"
  assert_int_equal(number(device, CPUDEV_DEVICE_INFO_NUM_HW_THREADS), 3);
}

int main(void) {
  setenv("HWLOC_SYNTHETIC", "package:2 numa:1 l3:1(size=1048576) core:4 pu:1", 1);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(numbers_and_lists_are_queried),
      cmocka_unit_test(a_device_is_capped),
      cmocka_unit_test(a_range_is_capped),
      cmocka_unit_test(a_device_is_split_by_node),
      cmocka_unit_test(a_device_is_made_of_a_cpuset),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
