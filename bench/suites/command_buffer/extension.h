/* The calls of cl_khr_command_buffer and its mutable dispatch that the benchmark makes. Khronos'
 * headers declare only one revision, and the runtimes have three. */
#ifndef CPUDEV_BENCH_COMMAND_BUFFER_EXTENSION_H
#define CPUDEV_BENCH_COMMAND_BUFFER_EXTENSION_H

#include "opencl/client.h"

typedef struct command_buffer_object *command_buffer;
typedef struct mutable_command_object *mutable_command;

enum { COMMAND_BUFFER_FLAGS = 0x1293, COMMAND_BUFFER_MUTABLE = 2 };
enum { UPDATABLE_FIELDS = 0x12B1, OFFSET_FIELD = 1, ARGUMENTS_FIELD = 8, DISPATCH_CONFIG_TYPE = 0 };

typedef struct {
  cl_uint index;
  size_t size;
  const void *value;
} dispatch_argument;

typedef struct {
  mutable_command command;
  cl_uint num_args, num_svm_args, num_exec_infos, work_dim;
  const dispatch_argument *args, *svm_args;
  const void *exec_infos;
  const size_t *offset, *global_size, *local_size;
} dispatch_config;

typedef struct {
  command_buffer (*create)(cl_uint, const cl_command_queue *, const cl_ulong *, cl_int *);
  cl_int (*record_kernel)(command_buffer, cl_command_queue, const cl_ulong *, cl_kernel, cl_uint,
                          const size_t *, const size_t *, const size_t *, cl_uint, const cl_uint *,
                          cl_uint *, mutable_command *);
  cl_int (*finalize)(command_buffer);
  cl_int (*enqueue)(cl_uint, cl_command_queue *, command_buffer, cl_uint, const cl_event *,
                    cl_event *);
  cl_int (*update)(command_buffer, cl_uint, const cl_uint *, const void **);
} command_buffer_calls;

/* Prints the device's revisions, and ends the program unless they define the calls as above. */
command_buffer_calls find_command_buffer_calls(cl_device_id device);

#endif
