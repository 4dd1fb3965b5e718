/* The device that the pages' fragments take for granted. */
#ifndef CPUDEV_TESTS_DOCS_ROOT_H
#define CPUDEV_TESTS_DOCS_ROOT_H

#include "harness/harness.h"

static inline cpudev_device root_device(void) {
  cpudev_platform platform;
  cpudev_device device;
  assert_ok(cpudev_platform_get(1, &platform, NULL));
  assert_ok(cpudev_device_get(platform, CPUDEV_DEVICE_TYPE_CPU, 1, &device, NULL));
  return device;
}

/* Fragments leave out their checks, but a call that fails leaves a message behind. */
#define assert_no_call_failed() assert_string_equal(cpudev_error_message(), "")

#endif
