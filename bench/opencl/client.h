/* The first steps of any OpenCL program. Each ends the program if it fails. */
#ifndef CPUDEV_BENCH_OPENCL_CLIENT_H
#define CPUDEV_BENCH_OPENCL_CLIENT_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  cl_device_id device;
  cl_context context;
  cl_command_queue queue;
} bench_cl_client;

void bench_cl_check(cl_int status, const char *call);

#define BENCH_CL(call) bench_cl_check(call, #call)

/* An in-order queue on the only platform. bench/opencl/on chooses which that is. */
bench_cl_client bench_cl_open(void);

/* Builds `source` with the options in BENCH_CL_OPTIONS, which is normally unset. */
cl_program bench_cl_build(const bench_cl_client *client, const char *source);

cl_kernel bench_cl_kernel(cl_program program, const char *name);

/* A buffer that starts as a copy of `contents`. */
cl_mem bench_cl_buffer(const bench_cl_client *client, const void *contents, size_t bytes);

#ifdef __cplusplus
}
#endif

#endif
