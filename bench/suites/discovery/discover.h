/* Discovery by one library or another. Each call gives the number of CPUs that it found. */
#ifndef CPUDEV_BENCH_DISCOVER_H
#define CPUDEV_BENCH_DISCOVER_H

#include <stdint.h>

uint32_t discover(void);

/* Also makes a sub-device of each CPU, if the library has such a thing. */
uint32_t discover_and_split(void);

#endif
