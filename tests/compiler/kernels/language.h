/* What tests send to bare_runner.c. */
#ifndef CPUDEV_TESTS_KERNELS_LANGUAGE_H
#define CPUDEV_TESTS_KERNELS_LANGUAGE_H

#include <stdint.h>

enum { MOST_ITEMS = 512 };

typedef struct {
  uint32_t rank;
  /* Unused axes have size 1. */
  uint64_t size[3];
  uint64_t group[3];
  uint64_t offset[3];
} geometry;

/* Those of the kernel `arguments`. The other kernels take the first two. */
typedef struct {
  uint32_t *out;
  int32_t zero;
  int8_t small[4];
  struct {
    int8_t tag;
    _Alignas(16) float position[4];
    int16_t counts[3];
  } record;
  _Alignas(128) double wide[16];
  int16_t last;
} packed_arguments;

typedef struct {
  packed_arguments arguments;
  geometry shape;
  char kernel[40];
} request;

#endif
