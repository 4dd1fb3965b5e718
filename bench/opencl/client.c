#include "opencl/client.h"

#include "harness/measure.h"

#include <stdlib.h>

void bench_cl_check(cl_int status, const char *call) {
  if (status != CL_SUCCESS) {
    bench_fail("%s gave error %d", call, status);
  }
}

bench_cl_client bench_cl_open(void) {
  bench_cl_client client;
  cl_platform_id platform = NULL;
  cl_uint platforms = 0;
  cl_int status = CL_SUCCESS;
  BENCH_CL(clGetPlatformIDs(1, &platform, &platforms));
  if (platforms != 1) {
    bench_fail("there are %u OpenCL platforms; choose one with bench/opencl/on", platforms);
  }
  BENCH_CL(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &client.device, NULL));
  client.context = clCreateContext(NULL, 1, &client.device, NULL, NULL, &status);
  bench_cl_check(status, "clCreateContext");
  client.queue = clCreateCommandQueue(client.context, client.device, 0, &status);
  bench_cl_check(status, "clCreateCommandQueue");
  return client;
}

cl_program bench_cl_build(const bench_cl_client *client, const char *source) {
  cl_int status = CL_SUCCESS;
  cl_program program = clCreateProgramWithSource(client->context, 1, &source, NULL, &status);
  bench_cl_check(status, "clCreateProgramWithSource");
  status = clBuildProgram(program, 0, NULL, getenv("BENCH_CL_OPTIONS"), NULL, NULL);
  if (status != CL_SUCCESS) {
    static char log[1 << 16];
    clGetProgramBuildInfo(program, client->device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    bench_fail("clBuildProgram gave error %d\n%s", status, log);
  }
  return program;
}

cl_kernel bench_cl_kernel(cl_program program, const char *name) {
  cl_int status = CL_SUCCESS;
  cl_kernel kernel = clCreateKernel(program, name, &status);
  bench_cl_check(status, "clCreateKernel");
  return kernel;
}

cl_mem bench_cl_buffer(const bench_cl_client *client, const void *contents, size_t bytes) {
  cl_int status = CL_SUCCESS;
  cl_mem buffer = clCreateBuffer(client->context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, bytes,
                                 (void *)contents, &status);
  bench_cl_check(status, "clCreateBuffer");
  return buffer;
}
