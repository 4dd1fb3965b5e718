/* Running one test on several builds of its kernels, for this CPU and for an emulated AArch64. */
#ifndef CPUDEV_TESTS_BUILTINS_BUILDS_H
#define CPUDEV_TESTS_BUILTINS_BUILDS_H

#include "compiler/builtins/support.h"

typedef struct {
  const char *target;
  const char *option;
  /* As QEMU names it. NULL to run on this CPU. */
  const char *emulated_cpu;
} kernel_build;

/* A row of cmocka's tests. The test's state is the build. */
#define ON(test, target, option)                                                                   \
  {                                                                                                \
    #test " " target " " option, test, NULL, NULL, &(kernel_build) { target, option, NULL }        \
  }
#define EMULATED(test, target, option, cpu)                                                        \
  {                                                                                                \
    #test " " target " " option, test, NULL, NULL, &(kernel_build) { target, option, cpu }         \
  }

/* Builds OpenCL C 3.0 for run_on_memory(). Skips the test if this machine cannot run the build. */
void build_or_skip(const kernel_build *build, const char *path);

/* Runs a kernel of that build, whose one parameter points to `memory`. */
void run_on_memory(const kernel_build *build, const char *name, size_t items, size_t group,
                   void *memory, size_t size);

#endif
