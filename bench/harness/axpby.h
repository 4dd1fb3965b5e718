/* y = a*x + b*y, the loop that most suites run. */
#ifndef CPUDEV_BENCH_AXPBY_H
#define CPUDEV_BENCH_AXPBY_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  const float *x;
  float *y;
  float a;
  float b;
  uint64_t count;
} axpby;

/* Vectors of `count` floats, set up so that each pass adds one to every y. Never freed. */
axpby *axpby_create(uint64_t count);

/* A range function; `user` is an axpby. */
int32_t axpby_range(void *user, uint64_t begin, uint64_t end);

/* Ends the program unless every item has been done exactly `passes` times. */
void axpby_check(const axpby *data, uint64_t passes);

#ifdef __cplusplus
}
#endif

#endif
