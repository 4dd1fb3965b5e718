#include "harness/device.h"
#include "runtimes/runtime.h"

static cpudev_device device;

void runtime_start(void) { device = bench_device(); }

void runtime_for(uint64_t count, runtime_range_fn fn, void *user) {
  bench_check(cpudev_parallel_for(device, count, 0, fn, user));
}

void runtime_for_uneven(uint64_t count, runtime_range_fn fn, void *user) {
  runtime_for(count, fn, user);
}
