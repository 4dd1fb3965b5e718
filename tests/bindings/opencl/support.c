#include "support.h"

#include <pthread.h>
#include <unistd.h>

cl_platform_id platform;
cl_device_id device;
cl_context context;
cl_command_queue queue;
cl_int error;
char text_answer[4096];

int start_opencl(void **state) {
  (void)state;
  setenv("OCL_ICD_VENDORS", ICD_FOLDER, 1);
  setenv("CPUDEV_CACHE_DIR", CACHE_FOLDER, 1);
#ifdef OTHER_COMPILER
  setenv("CPUDEV_CC", OTHER_COMPILER, 1);
#endif
  assert_works(clGetPlatformIDs(1, &platform, NULL));
  assert_works(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
  context = make_context();
  queue = make_queue(0);
  return 0;
}

int stop_opencl(void **state) {
  (void)state;
  assert_works(clFinish(queue));
  assert_works(clReleaseCommandQueue(queue));
  assert_works(clReleaseContext(context));
  return 0;
}

cl_context make_context(void) {
  cl_context made = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
  assert_works(error);
  return made;
}

cl_command_queue make_queue(cl_command_queue_properties properties) {
  cl_command_queue made = clCreateCommandQueue(context, device, properties, &error);
  assert_works(error);
  return made;
}

cl_mem make_buffer(size_t size, const void *contents) {
  cl_mem made = clCreateBuffer(context, contents != NULL ? CL_MEM_COPY_HOST_PTR : 0, size,
                               (void *)contents, &error);
  assert_works(error);
  return made;
}

cl_event make_user_event(void) {
  cl_event made = clCreateUserEvent(context, &error);
  assert_works(error);
  return made;
}

cl_program make_program(const char *source) {
  cl_program made = clCreateProgramWithSource(context, 1, &source, NULL, &error);
  assert_works(error);
  return made;
}

cl_kernel make_kernel(cl_program program, const char *name) {
  cl_kernel made = clCreateKernel(program, name, &error);
  assert_works(error);
  return made;
}

void read_buffer(cl_mem buffer, size_t size, void *contents) {
  assert_works(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, contents, 0, NULL, NULL));
}

cl_int status_of(cl_event event) {
  return INFO(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

bool comes_to(const atomic_int *number, int wanted) {
  for (int tries = 0; *number != wanted && tries < 150000; ++tries) {
    usleep(200);
  }
  return *number == wanted;
}

void CL_CALLBACK count_destruction(cl_mem buffer, void *count) {
  (void)buffer;
  ++*(atomic_int *)count;
}

static void *open_later(void *gate) {
  usleep(20000);
  clSetUserEventStatus(gate, CL_COMPLETE);
  return NULL;
}

void assert_free_waits(void *usm, cl_event gate, cl_event user) {
  pthread_t opener;
  assert_int_equal(pthread_create(&opener, NULL, open_later, gate), 0);
  assert_works(CALL(clMemBlockingFreeINTEL)(context, usm));
  assert_gives(status_of(user), CL_COMPLETE);
  assert_int_equal(pthread_join(opener, NULL), 0);
  assert_works(clReleaseEvent(user));
  assert_works(clReleaseEvent(gate));
}
