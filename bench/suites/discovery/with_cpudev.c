#include "discover.h"
#include "harness/device.h"

#include <stdlib.h>

uint32_t discover(void) {
  /* Only the second of these needs the topology, and so hwloc. */
  const cpudev_device_info query = getenv("BENCH_COMPUTE_UNITS") != NULL
                                       ? CPUDEV_DEVICE_INFO_MAX_COMPUTE_UNITS
                                       : CPUDEV_DEVICE_INFO_NUM_HW_THREADS;
  uint32_t cpus = 0;
  bench_check(cpudev_device_get_info(bench_device(), query, sizeof cpus, &cpus, NULL));
  return cpus;
}

uint32_t discover_and_split(void) {
  static cpudev_device parts[4096];
  const cpudev_partition_property singly = {CPUDEV_PARTITION_EQUALLY, 1};
  const cpudev_partition_request request = {sizeof request, 1, &singly};
  uint32_t count = 0;
  bench_check(cpudev_device_partition(bench_device(), &request, sizeof parts / sizeof parts[0],
                                      parts, &count));
  return count;
}
