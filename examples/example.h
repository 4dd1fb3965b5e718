/* What every example starts with. */
#ifndef CPUDEV_EXAMPLE_H
#define CPUDEV_EXAMPLE_H

#include <stdio.h>
#include <stdlib.h>

#include <cpudev/cpudev.h>

/* Ends the program, saying why, unless the call succeeded. */
static inline void check(cpudev_status status) {
  if (status != CPUDEV_SUCCESS) {
    fprintf(stderr, "%s: %s\n", cpudev_status_name(status), cpudev_error_message());
    exit(EXIT_FAILURE);
  }
}

static inline cpudev_device cpu_device(void) {
  cpudev_platform platform;
  cpudev_device device;
  check(cpudev_platform_get(1, &platform, NULL));
  check(cpudev_device_get(platform, CPUDEV_DEVICE_TYPE_CPU, 1, &device, NULL));
  return device;
}

static inline uint32_t compute_units(cpudev_device device) {
  uint32_t units = 0;
  check(cpudev_device_get_info(device, CPUDEV_DEVICE_INFO_MAX_COMPUTE_UNITS, sizeof units, &units,
                               NULL));
  return units;
}

static inline double now_ms(cpudev_device device) {
  uint64_t ns = 0;
  check(cpudev_device_get_timestamps(device, &ns, NULL));
  return (double)ns / 1e6;
}

/* Zeroed memory, or the end of the program. */
static inline void *allocate(size_t count, size_t size) {
  void *memory = calloc(count > 0 ? count : 1, size);
  if (memory == NULL) {
    fprintf(stderr, "out of memory\n");
    exit(EXIT_FAILURE);
  }
  return memory;
}

/* The answer to a query whose size varies: ask for the size, then fill. The caller frees it.
 * Where the machine does not tell, the library invents nothing: this is then NULL, of size 0. */
static inline void *query_device(cpudev_device device, cpudev_device_info query, size_t *size) {
  const cpudev_status status = cpudev_device_get_info(device, query, 0, NULL, size);
  if (status == CPUDEV_ERROR_UNSUPPORTED_ENUMERATION) {
    *size = 0;
    return NULL;
  }
  check(status);
  void *value = allocate(*size, 1);
  if (*size > 0) {
    check(cpudev_device_get_info(device, query, *size, value, NULL));
  }
  return value;
}

#endif
