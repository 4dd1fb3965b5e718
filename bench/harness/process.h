/* For measuring whole processes: running another, and reading this one's status. */
#ifndef CPUDEV_BENCH_PROCESS_H
#define CPUDEV_BENCH_PROCESS_H

#include <stdint.h>

typedef struct {
  /* By bench_now_ns(). */
  uint64_t started_ns;
  uint64_t ended_ns;
  /* The most memory that it held. Linux counts no less than this process has held. */
  uint64_t peak_bytes;
  /* The beginning of its standard output. */
  char output[1024];
} bench_child;

/* Runs a program, which must succeed and print something: no more than a pipe holds. The arguments
 * end with NULL. */
bench_child bench_run(const char *const *arguments);

/* The most memory that this process has held. Unlike getrusage, it leaves out its parent's. */
uint64_t bench_peak_bytes(void);

/* The threads of this process. */
uint64_t bench_thread_count(void);

#endif
