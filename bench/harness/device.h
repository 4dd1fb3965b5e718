/* For measuring programs that call libcpudev. */
#ifndef CPUDEV_BENCH_DEVICE_H
#define CPUDEV_BENCH_DEVICE_H

#include <cpudev/cpudev.h>

#include "harness/measure.h"

/* Ends the program unless the call succeeded. */
static inline void bench_check(cpudev_status status) {
  if (status != CPUDEV_SUCCESS) {
    bench_fail("%s: %s", cpudev_status_name(status), cpudev_error_message());
  }
}

static inline cpudev_device bench_device(void) {
  cpudev_platform platform;
  cpudev_device device;
  bench_check(cpudev_platform_get(1, &platform, NULL));
  bench_check(cpudev_device_get(platform, CPUDEV_DEVICE_TYPE_CPU, 1, &device, NULL));
  return device;
}

#endif
