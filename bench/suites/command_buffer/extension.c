#include "extension.h"

#include "harness/measure.h"

#include <stdio.h>
#include <string.h>

/* Of OpenCL 3.0, which the client's headers hide. */
enum { EXTENSIONS_WITH_VERSION = 0x1060, MINOR_9 = 9 << 12 };
typedef struct {
  cl_uint version;
  char name[64];
} versioned_name;

static void require_revision(cl_device_id device, const char *name, cl_uint oldest_patch,
                             cl_uint newest_patch) {
  static versioned_name list[256];
  size_t size = 0;
  BENCH_CL(clGetDeviceInfo(device, EXTENSIONS_WITH_VERSION, sizeof list, list, &size));
  for (const versioned_name *row = list; row != list + size / sizeof *row; ++row) {
    if (strcmp(row->name, name) == 0) {
      printf("# %s %u.%u.%u\n", name, row->version >> 22, row->version >> 12 & 0x3ff,
             row->version & 0xfff);
      if (row->version >= MINOR_9 + oldest_patch && row->version <= MINOR_9 + newest_patch) {
        return;
      }
    }
  }
  bench_fail("the device has no %s from 0.9.%u to 0.9.%u", name, oldest_patch, newest_patch);
}

static void find(cl_platform_id platform, const char *name, void *call) {
  void *address = clGetExtensionFunctionAddressForPlatform(platform, name);
  if (address == NULL) {
    bench_fail("the platform has no %s", name);
  }
  memcpy(call, (const void *)&address, sizeof address);
}

command_buffer_calls find_command_buffer_calls(cl_device_id device) {
  /* Before 0.9.8 a command buffer may not be enqueued or updated while it is pending, so the
   * benchmark finishes each replay. Before 0.9.2 an update took a linked list. */
  require_revision(device, "cl_khr_command_buffer", 0, 8);
  require_revision(device, "cl_khr_command_buffer_mutable_dispatch", 2, 5);
  cl_platform_id platform = NULL;
  BENCH_CL(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL));
  command_buffer_calls calls;
  find(platform, "clCreateCommandBufferKHR", (void *)&calls.create);
  find(platform, "clCommandNDRangeKernelKHR", (void *)&calls.record_kernel);
  find(platform, "clFinalizeCommandBufferKHR", (void *)&calls.finalize);
  find(platform, "clEnqueueCommandBufferKHR", (void *)&calls.enqueue);
  find(platform, "clUpdateMutableCommandsKHR", (void *)&calls.update);
  return calls;
}
