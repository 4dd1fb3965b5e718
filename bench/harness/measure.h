/* Timing and reporting for measuring programs in C and C++. bench/README.md gives the protocol. */
#ifndef CPUDEV_BENCH_MEASURE_H
#define CPUDEV_BENCH_MEASURE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Does the work that is being measured `repeats` times. */
typedef void (*bench_work_fn)(void *context, uint64_t repeats);

/* Warms `work` up, times it for bench_budget_ns(), and prints the nanoseconds that one repeat takes
 * as samples of `metric`. Returns how many repeats ran in all, so that the result can be checked.
 */
uint64_t bench_time(const char *metric, bench_work_fn work, void *context);

/* Prints one sample. */
void bench_report(const char *metric, double value);

/* How long the driver asks this program to measure for. */
uint64_t bench_budget_ns(void);

/* The monotonic clock. */
uint64_t bench_now_ns(void);

/* The CPU time that all threads of this process have used. */
uint64_t bench_cpu_ns(void);

/* Sleeps until bench_now_ns() reaches `deadline_ns`. */
void bench_sleep_until(uint64_t deadline_ns);

/* Zeroed memory that is never freed. It is aligned to a huge page, and backed by them where the
 * system allows, so that it falls into the caches in the same way in every process. */
void *bench_allocate(size_t bytes);

/* Command-line argument `index`, which must be there. */
const char *bench_argument(int argc, char **argv, int index);

/* Command-line argument `index`, which must be a number. */
uint64_t bench_number_argument(int argc, char **argv, int index);

/* Ends the program as a failure. */
__attribute__((noreturn, format(printf, 1, 2))) void bench_fail(const char *format, ...);

#ifdef __cplusplus
}
#endif

#endif
