/* What the tests of the OpenCL driver share. They reach it through the ICD loader. */
#ifndef CPUDEV_TESTS_OPENCL_SUPPORT_H
#define CPUDEV_TESTS_OPENCL_SUPPORT_H

#include "harness/harness.h"

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl_icd.h>

#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Set by start_opencl(). */
extern cl_platform_id platform;
extern cl_device_id device;
extern cl_context context;
extern cl_command_queue queue;

/* For a call's errcode_ret. */
extern cl_int error;

#define assert_gives(call, code) assert_int_equal((cl_long)(call), (cl_long)(code))
#define assert_works(call) assert_gives(call, CL_SUCCESS)

/* A call that is given `&error` makes nothing, and reports `code`. */
#define assert_refused(call, code)                                                                 \
  do {                                                                                             \
    assert_null(call);                                                                             \
    assert_gives(error, code);                                                                     \
  } while (0)

/* An extension's function, with the type that Khronos' header gives it. */
#define CALL(name)                                                                                 \
  (__extension__(name##_fn) clGetExtensionFunctionAddressForPlatform(platform, #name))

/* The answer to a query, which must have exactly the size of `type`. */
#define INFO(type, function, ...)                                                                  \
  __extension__({                                                                                  \
    type answer_;                                                                                  \
    size_t size_ = 0;                                                                              \
    assert_works(function(__VA_ARGS__, sizeof(type), &answer_, &size_));                           \
    assert_int_equal(size_, sizeof(type));                                                         \
    answer_;                                                                                       \
  })

/* The answer to a query for text, until the next one. */
extern char text_answer[4096];
#define TEXT(function, ...)                                                                        \
  (assert_works(function(__VA_ARGS__, sizeof text_answer, text_answer, NULL)), text_answer)

/* Points the loader at the driver of this build, and makes the objects above. */
int start_opencl(void **state);
int stop_opencl(void **state);

cl_context make_context(void);
cl_command_queue make_queue(cl_command_queue_properties properties);
/* A copy of `contents`, unless that is NULL. */
cl_mem make_buffer(size_t size, const void *contents);
cl_event make_user_event(void);
cl_program make_program(const char *source);
cl_kernel make_kernel(cl_program program, const char *name);

void read_buffer(cl_mem buffer, size_t size, void *contents);
cl_int status_of(cl_event event);

/* Whether `*number` comes to be `wanted`, within longer than anything takes on a busy machine. */
bool comes_to(const atomic_int *number, int wanted);

/* A destructor callback that adds one to an `atomic_int`. */
void CL_CALLBACK count_destruction(cl_mem buffer, void *count);

/* A blocking free of `usm` waits for `user`, which the user event `gate` holds back. This opens the
 * gate from another thread, and releases both events. */
void assert_free_waits(void *usm, cl_event gate, cl_event user);

#endif
