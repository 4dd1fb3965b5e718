#include "discover.h"
#include "harness/device.h"

uint32_t discover(void) {
  uint32_t cpus = 0;
  bench_check(cpudev_device_get_info(bench_device(), CPUDEV_DEVICE_INFO_NUM_HW_THREADS, sizeof cpus,
                                     &cpus, NULL));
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
