/* Forking while another thread is inside the driver, and exiting from its threads. */
#include "support.h"

#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static const char source[] = "kernel void fill(global int *out) { out[get_global_id(0)] = 7; }";
static cl_program shared_program;
static cl_mem shared_buffer;

static void allocate_shared_memory(void) { clSVMFree(context, clSVMAlloc(context, 0, 4096, 0)); }

static void recycle_a_large_buffer(void) {
  assert_works(clReleaseMemObject(make_buffer(2 << 20, NULL)));
}

static void count_mappings(void) {
  assert_int_equal(INFO(cl_uint, clGetMemObjectInfo, shared_buffer, CL_MEM_MAP_COUNT), 0);
}

static void make_a_kernel(void) {
  assert_works(clReleaseKernel(make_kernel(shared_program, "fill")));
}

static void build_a_program(void) {
  cl_program program = make_program(source);
  assert_works(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
  assert_works(clReleaseProgram(program));
}

static void rebuild_a_program(void) {
  assert_works(clBuildProgram(shared_program, 0, NULL, NULL, NULL, NULL));
}

static void CL_CALLBACK set_to_one(cl_event event, cl_int status, void *number) {
  (void)event, (void)status;
  *(atomic_int *)number = 1;
}

static void get_a_callback(void) {
  atomic_int number = 0;
  cl_event marker = NULL;
  assert_works(clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker));
  assert_works(clSetEventCallback(marker, CL_COMPLETE, set_to_one, &number));
  assert_true(comes_to(&number, 1));
  assert_works(clReleaseEvent(marker));
}

static void in_child(void (*body)(void)) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    body();
    _exit(0);
  }
  int status = -1;
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_int_equal(status, 0);
}

static void (*job)(void);
static atomic_bool is_over;

static void *repeat_job(void *unused) {
  while (!is_over) {
    job();
  }
  return unused;
}

static void a_child_can_do_what_another_thread_was_doing(void **state) {
  (void)state;
  void (*const jobs[])(void) = {allocate_shared_memory, recycle_a_large_buffer, count_mappings,
                                make_a_kernel,          build_a_program,        rebuild_a_program,
                                get_a_callback};
  shared_buffer = make_buffer(4, NULL);
  shared_program = make_program(source);
  assert_works(clBuildProgram(shared_program, 0, NULL, NULL, NULL, NULL));
  for (size_t i = 0; i < COUNT_OF(jobs); ++i) {
    pthread_t busy;
    job = jobs[i];
    is_over = false;
    assert_int_equal(pthread_create(&busy, NULL, repeat_job, NULL), 0);
    for (int round = 0; round < 60; ++round) {
      usleep(200);
      in_child(job);
    }
    is_over = true;
    pthread_join(busy, NULL);
  }
  assert_works(clReleaseProgram(shared_program));
  assert_works(clReleaseMemObject(shared_buffer));
}

static void CL_CALLBACK leave(cl_event event, cl_int status, void *unused) {
  (void)event, (void)unused;
  exit(status);
}

static void exit_from_a_callback(void) {
  cl_event marker = NULL;
  assert_works(clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker));
  assert_works(clSetEventCallback(marker, CL_COMPLETE, leave, NULL));
  pause();
}

static void a_callback_may_exit(void **state) {
  (void)state;
  fflush(NULL);
  in_child(exit_from_a_callback);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_child_can_do_what_another_thread_was_doing),
      cmocka_unit_test(a_callback_may_exit),
  };
  /* Checks on other threads, and in children, cannot jump back to cmocka. */
  setenv("CMOCKA_TEST_ABORT", "1", 1);
  return cmocka_run_group_tests(tests, start_opencl, stop_opencl);
}
