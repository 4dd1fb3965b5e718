/* The order of commands, events, profiling and native kernels. */
#include "support.h"

#include <sched.h>

struct step {
  char *trail;
  char letter;
};

static void CL_CALLBACK take_step(void *arguments) {
  const struct step *step = arguments;
  step->trail[strlen(step->trail)] = step->letter;
}

/* Enqueues a command that appends a letter to `trail`. `after` may be null. */
static cl_event enqueue_step(cl_command_queue into, char *trail, char letter, cl_event after) {
  struct step step = {trail, letter};
  cl_event event = NULL;
  assert_works(clEnqueueNativeKernel(into, take_step, &step, sizeof step, 0, NULL, NULL,
                                     after != NULL, after != NULL ? &after : NULL, &event));
  return event;
}

static void release_events(const cl_event *events, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    assert_works(clReleaseEvent(events[i]));
  }
}

#define RELEASE_EVENTS(...)                                                                        \
  release_events((cl_event[]){__VA_ARGS__}, COUNT_OF(((cl_event[]){__VA_ARGS__})))

static void an_out_of_order_queue_passes_a_blocked_command_until_a_barrier(void **state) {
  (void)state;
  char trail[8] = "";
  cl_command_queue loose = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  cl_mem buffer = make_buffer(8, NULL);
  cl_event gate = make_user_event();
  cl_event blocked = enqueue_step(loose, trail, 'b', gate);
  cl_event unhindered = enqueue_step(loose, trail, 'a', NULL);
  assert_works(clWaitForEvents(1, &unhindered));
  assert_non_null(
      clEnqueueMapBuffer(loose, buffer, CL_TRUE, CL_MAP_READ, 0, 8, 0, NULL, NULL, NULL));
  assert_gives(status_of(blocked), CL_QUEUED);

  cl_event marker = NULL;
  assert_works(clEnqueueMarker(loose, &marker));
  assert_works(clEnqueueBarrier(loose));
  cl_event last = enqueue_step(loose, trail, 'c', NULL);
  assert_gives(status_of(marker), CL_QUEUED);
  assert_works(clSetUserEventStatus(gate, CL_COMPLETE));
  assert_works(clFinish(loose));
  assert_string_equal(trail, "abc");

  assert_works(clReleaseCommandQueue(loose));
  assert_ptr_equal(INFO(cl_command_queue, clGetEventInfo, last, CL_EVENT_COMMAND_QUEUE), loose);
  assert_int_equal(INFO(cl_command_type, clGetEventInfo, marker, CL_EVENT_COMMAND_TYPE),
                   CL_COMMAND_MARKER);
  RELEASE_EVENTS(gate, blocked, unhindered, marker, last);
  assert_works(clReleaseMemObject(buffer));
}

static void a_long_wait_list_waits_for_each_event(void **state) {
  (void)state;
  cl_event gates[40];
  for (size_t held_back = 0; held_back < COUNT_OF(gates); held_back += 13) {
    for (size_t i = 0; i < COUNT_OF(gates); ++i) {
      gates[i] = make_user_event();
      if (i != held_back) {
        assert_works(clSetUserEventStatus(gates[i], CL_COMPLETE));
      }
    }
    cl_event joined = NULL;
    assert_works(clEnqueueMarkerWithWaitList(queue, COUNT_OF(gates), gates, &joined));
    assert_gives(status_of(joined), CL_QUEUED);
    assert_works(clSetUserEventStatus(gates[held_back], CL_COMPLETE));
    assert_works(clWaitForEvents(1, &joined));
    release_events(gates, COUNT_OF(gates));
    RELEASE_EVENTS(joined);
  }
}

static void a_failed_user_event_ends_its_dependants_and_spares_the_queue(void **state) {
  (void)state;
  char trail[8] = "";
  cl_event gate = make_user_event();
  cl_event doomed = enqueue_step(queue, trail, 'x', gate);
  assert_gives(clSetUserEventStatus(doomed, CL_COMPLETE), CL_INVALID_EVENT);
  assert_gives(clSetUserEventStatus(gate, CL_RUNNING), CL_INVALID_VALUE);
  assert_works(clSetUserEventStatus(gate, -1234));
  assert_gives(clSetUserEventStatus(gate, CL_COMPLETE), CL_INVALID_OPERATION);
  assert_gives(clWaitForEvents(1, &doomed), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  assert_gives(status_of(gate), -1234);
  assert_true(status_of(doomed) < 0);
  assert_gives(clEnqueueSVMMemcpy(queue, CL_TRUE, trail, "x", 1, 1, &gate, NULL),
               CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  cl_event later = enqueue_step(queue, trail, 'a', NULL);
  assert_works(clFinish(queue));
  assert_string_equal(trail, "a");
  RELEASE_EVENTS(gate, doomed, later);
}

static void wait_lists_are_checked(void **state) {
  (void)state;
  cl_context other = make_context();
  cl_event events[] = {make_user_event(), clCreateUserEvent(other, NULL)};
  assert_gives(clEnqueueBarrierWithWaitList(queue, 1, NULL, NULL), CL_INVALID_EVENT_WAIT_LIST);
  assert_gives(clEnqueueBarrierWithWaitList(queue, 0, events, NULL), CL_INVALID_EVENT_WAIT_LIST);
  assert_gives(clEnqueueBarrierWithWaitList(queue, 2, events, NULL), CL_INVALID_CONTEXT);
  assert_gives(clEnqueueWaitForEvents(queue, 1, events + 1), CL_INVALID_CONTEXT);
  assert_gives(clEnqueueWaitForEvents(queue, 0, NULL), CL_INVALID_VALUE);
  assert_gives(clWaitForEvents(2, events), CL_INVALID_CONTEXT);
  release_events(events, 2);
  assert_works(clReleaseContext(other));
}

static void a_command_completes_for_a_thread_that_only_polls(void **state) {
  (void)state;
  char trail[8] = "";
  cl_event event = enqueue_step(queue, trail, 'a', NULL);
  assert_works(clFlush(queue));
  while (status_of(event) > CL_COMPLETE) {
    sched_yield();
  }
  assert_string_equal(trail, "a");
  RELEASE_EVENTS(event);
}

static void times_are_in_order_on_the_hosts_timer(void **state) {
  (void)state;
  char trail[8] = "";
  cl_command_queue timed = make_queue(CL_QUEUE_PROFILING_ENABLE);
  cl_event gate = make_user_event();
  cl_ulong times[8];
  assert_works(clGetHostTimer(device, &times[0]));
  cl_event event = enqueue_step(timed, trail, 'a', gate);
  assert_works(clGetHostTimer(device, &times[2]));
  assert_gives(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, 0, NULL, NULL),
               CL_PROFILING_INFO_NOT_AVAILABLE);
  assert_works(clSetUserEventStatus(gate, CL_COMPLETE));
  assert_works(clFinish(timed));
  assert_works(clGetHostTimer(device, &times[7]));
  times[1] = INFO(cl_ulong, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_QUEUED);
  for (cl_uint i = 0; i < 4; ++i) {
    times[3 + i] = INFO(cl_ulong, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_SUBMIT + i);
  }
  for (size_t i = 1; i < COUNT_OF(times); ++i) {
    assert_true(times[i - 1] <= times[i]);
  }
  assert_gives(clGetEventProfilingInfo(gate, CL_PROFILING_COMMAND_END, 0, NULL, NULL),
               CL_PROFILING_INFO_NOT_AVAILABLE);
  RELEASE_EVENTS(gate, event);
  assert_works(clReleaseCommandQueue(timed));
}

struct native_arguments {
  int addend;
  void *buffer;
};

static void CL_CALLBACK add_to_buffer(void *block) {
  const struct native_arguments *arguments = block;
  *(int *)arguments->buffer += arguments->addend;
}

static void a_native_kernel_gets_pointers_for_its_buffers(void **state) {
  (void)state;
  int value = 40;
  cl_mem buffer = make_buffer(sizeof value, &value);
  struct native_arguments arguments = {2, buffer};
  const void *place = &arguments.buffer;
  assert_gives(clEnqueueNativeKernel(queue, add_to_buffer, &arguments, sizeof arguments - 1, 1,
                                     &buffer, &place, 0, NULL, NULL),
               CL_INVALID_VALUE);
  assert_works(clEnqueueNativeKernel(queue, add_to_buffer, &arguments, sizeof arguments, 1, &buffer,
                                     &place, 0, NULL, NULL));
  assert_ptr_equal(arguments.buffer, buffer);
  read_buffer(buffer, sizeof value, &value);
  assert_int_equal(value, 42);
  assert_works(clReleaseMemObject(buffer));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_out_of_order_queue_passes_a_blocked_command_until_a_barrier),
      cmocka_unit_test(a_long_wait_list_waits_for_each_event),
      cmocka_unit_test(a_failed_user_event_ends_its_dependants_and_spares_the_queue),
      cmocka_unit_test(wait_lists_are_checked),
      cmocka_unit_test(a_command_completes_for_a_thread_that_only_polls),
      cmocka_unit_test(times_are_in_order_on_the_hosts_timer),
      cmocka_unit_test(a_native_kernel_gets_pointers_for_its_buffers),
  };
  return cmocka_run_group_tests(tests, start_opencl, stop_opencl);
}
