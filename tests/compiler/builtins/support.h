/* Building kernels for each kind of target on which the built-ins take other steps. */
#ifndef CPUDEV_TESTS_BUILTINS_SUPPORT_H
#define CPUDEV_TESTS_BUILTINS_SUPPORT_H

#include <stdio.h>

#include "compiler/kernels/support.h"

enum { MOST_TARGETS = 3 };

/* Fills in those that this CPU runs, from the plainest, and returns how many. */
size_t distinct_targets(const char *targets[MOST_TARGETS]);

/* Starts the file SOURCE, which the caller closes. */
#define SOURCE "source.cl"
FILE *create_source(void);

/* Builds OpenCL C 3.0. Spaces separate the `options`, which may be NULL. The caller releases the
 * program. */
cpudev_program build_for(const char *target, const char *path, const char *options);

/* Runs a kernel whose parameters are all pointers. A `group` of zero leaves the choice open. */
#define RUN_KERNEL(program, name, items, group, ...)                                               \
  run_kernel(program, name, items, group, 0, (const void *[]){__VA_ARGS__, NULL})
void run_kernel(cpudev_program program, const char *name, size_t items, size_t group,
                uint32_t flags, const void *const *pointers);

#endif
