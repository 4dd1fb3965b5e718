/* A blocking parallel loop. Each other file here implements it on one runtime, as a user who knows
 * that runtime and the work would. libcpudev alone is told nothing about the work. */
#ifndef CPUDEV_BENCH_RUNTIME_H
#define CPUDEV_BENCH_RUNTIME_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t (*runtime_range_fn)(void *user, uint64_t begin, uint64_t end);

/* Call this first. */
void runtime_start(void);

/* For items that each cost the same, about as much as one multiply-add. */
void runtime_for(uint64_t count, runtime_range_fn fn, void *user);

/* For items that take microseconds, some many more than others. */
void runtime_for_uneven(uint64_t count, runtime_range_fn fn, void *user);

/* The items in one of `threads` even shares: whole cache lines of floats. */
static inline uint64_t runtime_share(uint64_t count, uint64_t threads) {
  return ((count + threads - 1) / threads + 15) / 16 * 16;
}

#ifdef __cplusplus
}
#endif

#endif
