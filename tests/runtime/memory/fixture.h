/* Shared by the memory tests. */
#ifndef CPUDEV_TESTS_MEMORY_FIXTURE_H
#define CPUDEV_TESTS_MEMORY_FIXTURE_H

#include <stdlib.h>
#include <string.h>

#include "harness/harness.h"

/* With caches this small, a transfer of a megabyte bypasses them. */
#define SMALL_CACHES "l3:1(size=512KiB) core:4 pu:1"

static inline cpudev_device memory_device(void) {
  cpudev_platform platform;
  cpudev_device device;
  assert_ok(cpudev_platform_get(1, &platform, NULL));
  assert_ok(cpudev_device_get(platform, CPUDEV_DEVICE_TYPE_CPU, 1, &device, NULL));
  return device;
}

/* With a null graph, the queue runs its commands. */
static inline cpudev_queue memory_queue(cpudev_graph record_into) {
  const cpudev_queue_options options = {.struct_size = sizeof options, .record_into = record_into};
  cpudev_queue queue;
  assert_ok(cpudev_queue_create(memory_device(), &options, &queue));
  return queue;
}

static inline unsigned char *random_bytes(size_t size, uint64_t *seed) {
  unsigned char *bytes = malloc(size + sizeof(uint64_t));
  assert_non_null(bytes);
  for (size_t i = 0; i < size; i += sizeof(uint64_t)) {
    const uint64_t word = next_random(seed);
    memcpy(bytes + i, &word, sizeof word);
  }
  return bytes;
}

static inline unsigned char *copy_of(const unsigned char *bytes, size_t size) {
  unsigned char *copy = malloc(size + 1);
  assert_non_null(copy);
  return memcpy(copy, bytes, size);
}

/* For an address that is never used. */
static inline void *at_address(uintptr_t address) {
  return (void *)address; /* NOLINT(performance-no-int-to-ptr) */
}

#endif
