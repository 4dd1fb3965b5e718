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

/* Makes the file MODULE from a file of OpenCL C 3.0 or of LLVM's IR, with Clang and the translator.
 * `level` is an option such as -O2. Skips the test if the translator is not installed. */
#define MODULE "module.spv"
void make_spirv(const char *path, const char *level);

/* The contents of MODULE, until the next call. */
typedef struct {
  uint32_t *words;
  size_t size;
} spirv_module;
spirv_module read_spirv(void);

/* Runs a kernel whose parameters are all pointers. A `group` of zero leaves the choice open. */
#define RUN_KERNEL(program, name, items, group, ...)                                               \
  run_kernel(program, name, items, group, 0, (const void *[]){__VA_ARGS__, NULL})
void run_kernel(cpudev_program program, const char *name, size_t items, size_t group,
                uint32_t flags, const void *const *pointers);

#endif
