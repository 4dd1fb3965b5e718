/* cl_khr_command_buffer 0.9.8 and its mutable dispatch 0.9.5, whichever revision Khronos' headers
 * have. */
#ifndef CPUDEV_TESTS_OPENCL_COMMAND_BUFFER_H
#define CPUDEV_TESTS_OPENCL_COMMAND_BUFFER_H

#include "support.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): these are the names that every revision gives them */
typedef struct _cl_command_buffer_khr *command_buffer;
typedef struct _cl_mutable_command_khr *mutable_command;
/* NOLINTEND(bugprone-reserved-identifier) */

enum { BAD_COMMAND_BUFFER = -1138, BAD_SYNC_POINTS = -1139, BAD_MUTABLE_COMMAND = -1141 };
enum { BUFFER_FLAGS = 0x1293, BUFFER_ASSERTS = 0x12B7, FIELDS = 0x12B1, COMMAND_ASSERTS = 0x12B8 };
enum { SIMULTANEOUS = 1, MUTABLE = 2 };
enum {
  OFFSET = 1,
  GLOBAL_SIZE = 2,
  LOCAL_SIZE = 4,
  ARGUMENTS = 8,
  EXEC_INFO = 16,
  ALL_FIELDS = 31
};
enum { QUEUES = 0x1294, NUM_QUEUES, REFERENCE_COUNT, STATE, PROPERTIES_ARRAY, CONTEXT };
enum { RECORDING, EXECUTABLE, FINALIZED };

typedef struct {
  cl_uint key;
  size_t size;
  const void *value;
} dispatch_setting;

typedef struct {
  mutable_command command;
  cl_uint num_args, num_svm_args, num_exec_infos, work_dim;
  const dispatch_setting *args, *svm_args, *exec_infos;
  const size_t *offset, *global_size, *local_size;
} dispatch_config;

#define KHR(result, name, ...)                                                                     \
  (__extension__(result(*)(__VA_ARGS__)) clGetExtensionFunctionAddressForPlatform(platform, #name))
#define KHR_COMMAND(name, ...)                                                                     \
  KHR(cl_int, name, command_buffer, cl_command_queue, const cl_properties *, __VA_ARGS__,          \
      SYNC_PARAMETERS)
#define SYNC_PARAMETERS cl_uint, const cl_uint *, cl_uint *, mutable_command *
typedef const size_t *size_list;

#define create_commands                                                                            \
  KHR(command_buffer, clCreateCommandBufferKHR, cl_uint, const cl_command_queue *,                 \
      const cl_properties *, cl_int *)
#define retain_commands KHR(cl_int, clRetainCommandBufferKHR, command_buffer)
#define release_commands KHR(cl_int, clReleaseCommandBufferKHR, command_buffer)
#define finalize KHR(cl_int, clFinalizeCommandBufferKHR, command_buffer)
#define replay                                                                                     \
  KHR(cl_int, clEnqueueCommandBufferKHR, cl_uint, cl_command_queue *, command_buffer, cl_uint,     \
      const cl_event *, cl_event *)
#define commands_info                                                                              \
  KHR(cl_int, clGetCommandBufferInfoKHR, command_buffer, cl_uint, size_t, void *, size_t *)
#define update_commands                                                                            \
  KHR(cl_int, clUpdateMutableCommandsKHR, command_buffer, cl_uint, const cl_uint *, const void **)
#define command_info                                                                               \
  KHR(cl_int, clGetMutableCommandInfoKHR, mutable_command, cl_uint, size_t, void *, size_t *)

#define record_barrier                                                                             \
  KHR(cl_int, clCommandBarrierWithWaitListKHR, command_buffer, cl_command_queue,                   \
      const cl_properties *, SYNC_PARAMETERS)
#define record_kernel                                                                              \
  KHR_COMMAND(clCommandNDRangeKernelKHR, cl_kernel, cl_uint, size_list, size_list, size_list)
#define record_copy KHR_COMMAND(clCommandCopyBufferKHR, cl_mem, cl_mem, size_t, size_t, size_t)
#define record_rect_copy                                                                           \
  KHR_COMMAND(clCommandCopyBufferRectKHR, cl_mem, cl_mem, size_list, size_list, size_list, size_t, \
              size_t, size_t, size_t)
#define record_fill                                                                                \
  KHR_COMMAND(clCommandFillBufferKHR, cl_mem, const void *, size_t, size_t, size_t)
#define record_image_copy                                                                          \
  KHR_COMMAND(clCommandCopyImageKHR, cl_mem, cl_mem, size_list, size_list, size_list)
#define record_copy_from_image                                                                     \
  KHR_COMMAND(clCommandCopyImageToBufferKHR, cl_mem, cl_mem, size_list, size_list, size_t)
#define record_copy_to_image                                                                       \
  KHR_COMMAND(clCommandCopyBufferToImageKHR, cl_mem, cl_mem, size_t, size_list, size_list)
#define record_image_fill                                                                          \
  KHR_COMMAND(clCommandFillImageKHR, cl_mem, const void *, size_list, size_list)
#define record_svm_copy KHR_COMMAND(clCommandSVMMemcpyKHR, void *, const void *, size_t)
#define record_svm_fill KHR_COMMAND(clCommandSVMMemFillKHR, void *, const void *, size_t, size_t)

/* Ends the arguments of a command that has no sync points and no handle. */
#define ALONE 0, NULL, NULL, NULL
#define SIZES(...) ((const size_t[]){__VA_ARGS__})
#define PROPERTIES(...) ((const cl_properties[]){__VA_ARGS__, 0})

static inline command_buffer make_command_buffer(cl_command_queue target, cl_bitfield flags) {
  command_buffer made = create_commands(1, &target, PROPERTIES(BUFFER_FLAGS, flags), &error);
  assert_works(error);
  return made;
}

static inline cl_uint state_of(command_buffer commands) {
  return INFO(cl_uint, commands_info, commands, STATE);
}

/* Replays on the command buffer's own queue, and waits. */
static inline void run_commands(command_buffer commands) {
  cl_event event = NULL;
  assert_works(replay(0, NULL, commands, 0, NULL, &event));
  assert_works(clWaitForEvents(1, &event));
  assert_works(clReleaseEvent(event));
}

static inline cl_int update_one(command_buffer commands, const dispatch_config *config) {
  return update_commands(commands, 1, &(cl_uint){0}, (const void *[]){config});
}

#endif
