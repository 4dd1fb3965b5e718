/* A sum of floats, by one compiled loop on every runtime. */
#ifndef CPUDEV_BENCH_SUM_H
#define CPUDEV_BENCH_SUM_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Floats whose sum is exact in any order. Never freed. */
const float *sum_create(uint64_t count);

float sum_floats(const float *values, uint64_t count);

/* Ends the program unless `sum` is that of all the floats. */
void sum_check(float sum, uint64_t count);

/* Each runtime's file defines this. */
float sum_in_parallel(const float *values, uint64_t count);

#ifdef __cplusplus
}
#endif

#endif
