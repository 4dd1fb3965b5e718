/* Two ranges of one loop write the same variable. ThreadSanitizer must report it. */
#include <cpudev/cpudev.h>

#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

uint64_t contested;

static int32_t race(void *turn, uint64_t begin, uint64_t end) {
  /* Relaxed, so that the ranges overlap in time and yet nothing orders their writes. */
  atomic_uint *writes = turn;
  while (atomic_load_explicit(writes, memory_order_relaxed) < begin) {
    usleep(100);
  }
  contested = end;
  atomic_fetch_add_explicit(writes, 1, memory_order_relaxed);
  while (atomic_load_explicit(writes, memory_order_relaxed) < 2) {
    usleep(100);
  }
  return 0;
}

int main(void) {
  cpudev_platform platform;
  cpudev_device device;
  uint32_t units = 0;
  if (cpudev_platform_get(1, &platform, NULL) ||
      cpudev_device_get(platform, CPUDEV_DEVICE_TYPE_CPU, 1, &device, NULL) ||
      cpudev_device_get_info(device, CPUDEV_DEVICE_INFO_MAX_COMPUTE_UNITS, sizeof units, &units,
                             NULL)) {
    return 1;
  }
  if (units < 2) {
    puts("a race takes two CPUs");
    return 77;
  }
  atomic_uint writes = 0;
  return cpudev_parallel_for(device, 2, 1, race, &writes);
}
