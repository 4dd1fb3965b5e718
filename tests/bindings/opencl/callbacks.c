/* When callbacks come, and what they and native kernels may do. */
#include "support.h"

#include <pthread.h>
#include <unistd.h>

enum { unheard = 99 };

static void CL_CALLBACK keep_status(cl_event event, cl_int status, void *kept) {
  const bool is_alive = clRetainEvent(event) == CL_SUCCESS && clReleaseEvent(event) == CL_SUCCESS;
  *(atomic_int *)kept = is_alive ? status : CL_INVALID_EVENT;
}

static cl_event enqueue_call(cl_command_queue into, void(CL_CALLBACK *function)(void *),
                             void *pointer, cl_event after) {
  cl_event event = NULL;
  assert_works(clEnqueueNativeKernel(into, function, (void *)&pointer, sizeof pointer, 0, NULL,
                                     NULL, after != NULL, after != NULL ? &after : NULL, &event));
  return event;
}

/* Signals and releases the first event, and releases the second. */
static void let_go(cl_event gate, cl_event gated) {
  assert_works(clSetUserEventStatus(gate, CL_COMPLETE));
  assert_works(clReleaseEvent(gate));
  assert_works(clReleaseEvent(gated));
}

static cl_event marker_after(cl_event gate) {
  cl_event marker = NULL;
  assert_works(clEnqueueMarkerWithWaitList(queue, 1, &gate, &marker));
  return marker;
}

static void callbacks_get_their_status_even_after_a_release(void **state) {
  (void)state;
  for (cl_int outcome = CL_COMPLETE; outcome >= -1; --outcome) {
    atomic_int heard[] = {unheard, unheard, unheard}, at_once = unheard;
    cl_event gate = make_user_event();
    assert_works(clSetEventCallback(gate, CL_SUBMITTED, keep_status, &at_once));
    assert_true(comes_to(&at_once, CL_SUBMITTED));
    cl_event marker = marker_after(gate);
    assert_gives(clSetEventCallback(marker, CL_QUEUED, keep_status, heard), CL_INVALID_VALUE);
    for (cl_int status = CL_COMPLETE; status <= CL_SUBMITTED; ++status) {
      assert_works(clSetEventCallback(marker, status, keep_status, &heard[status]));
      assert_gives(heard[status], unheard);
    }
    assert_works(clReleaseEvent(marker));
    assert_works(clSetUserEventStatus(gate, outcome));
    for (cl_int status = CL_COMPLETE; status <= CL_SUBMITTED; ++status) {
      assert_true(comes_to(&heard[status],
                           outcome < 0 ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : status));
    }
    assert_works(clReleaseEvent(gate));
  }
}

static void CL_CALLBACK run_until_told(void *pointer) {
  assert_true(comes_to(*(atomic_int **)pointer, 1));
}

static void a_running_command_has_had_its_callbacks_and_stalls_no_other_queue(void **state) {
  (void)state;
  atomic_int may_end = 0, submitted = unheard, running = unheard, copied = unheard;
  cl_event gate = make_user_event(), copy = NULL;
  cl_event endless = enqueue_call(queue, run_until_told, &may_end, gate);
  assert_works(clSetEventCallback(endless, CL_SUBMITTED, keep_status, &submitted));
  assert_works(clSetEventCallback(endless, CL_RUNNING, keep_status, &running));
  let_go(gate, endless);
  assert_true(comes_to(&submitted, CL_SUBMITTED) && comes_to(&running, CL_RUNNING));

  cl_command_queue other = make_queue(0);
  assert_works(clEnqueueSVMMemcpy(other, CL_FALSE, text_answer, "yes", 4, 0, NULL, &copy));
  assert_works(clSetEventCallback(copy, CL_COMPLETE, keep_status, &copied));
  assert_true(comes_to(&copied, CL_COMPLETE));
  may_end = 1;
  assert_works(clFinish(queue));
  assert_works(clReleaseEvent(copy));
  assert_works(clReleaseCommandQueue(other));
}

/* Sets a number to 1, by each kind of blocking call on a queue of its own. */
static void block_in_every_way(atomic_int *result) {
  int value = 1, copy = 0;
  cl_command_queue own = make_queue(0);
  cl_mem buffer = make_buffer(sizeof value, NULL);
  cl_event written = NULL;
  assert_works(
      clEnqueueWriteBuffer(own, buffer, CL_FALSE, 0, sizeof value, &value, 0, NULL, &written));
  assert_works(clWaitForEvents(1, &written));
  assert_works(clEnqueueReadBuffer(own, buffer, CL_TRUE, 0, sizeof copy, &copy, 0, NULL, NULL));
  assert_works(clFinish(own));
  assert_works(clReleaseEvent(written));
  assert_works(clReleaseMemObject(buffer));
  assert_works(clReleaseCommandQueue(own));
  *result = copy;
}

static void CL_CALLBACK block_in_kernel(void *pointer) {
  block_in_every_way(*(atomic_int **)pointer);
}

static void CL_CALLBACK block_in_callback(cl_event event, cl_int status, void *result) {
  (void)status;
  assert_works(clWaitForEvents(1, &event));
  assert_works(clFinish(queue));
  block_in_every_way(result);
}

static void callbacks_and_native_kernels_may_block(void **state) {
  (void)state;
  atomic_int in_kernel = 0, in_callback = 0;
  cl_event gate = make_user_event();
  cl_event event = enqueue_call(queue, block_in_kernel, &in_kernel, gate);
  assert_works(clSetEventCallback(event, CL_RUNNING, block_in_callback, &in_callback));
  let_go(gate, event);
  assert_true(comes_to(&in_kernel, 1) && comes_to(&in_callback, 1));
}

static pthread_mutex_t contested = PTHREAD_MUTEX_INITIALIZER;

static void count_under_lock(void *count) {
  pthread_mutex_lock(&contested);
  ++*(atomic_int *)count;
  pthread_mutex_unlock(&contested);
}

static void CL_CALLBACK lock_for_event(cl_event event, cl_int status, void *count) {
  (void)event, (void)status;
  count_under_lock(count);
}

static void CL_CALLBACK lock_for_buffer(cl_mem buffer, void *count) {
  (void)buffer;
  count_under_lock(count);
}

static void a_lock_held_across_a_finish_hangs_nothing(void **state) {
  (void)state;
  atomic_int count = 0;
  pthread_mutex_lock(&contested);
  cl_event gate = make_user_event(), fill = NULL;
  cl_mem buffer = make_buffer(4, NULL);
  assert_works(clSetMemObjectDestructorCallback(buffer, lock_for_buffer, &count));
  assert_works(clEnqueueFillBuffer(queue, buffer, "x", 1, 0, 4, 1, &gate, &fill));
  assert_works(clReleaseMemObject(buffer));
  assert_works(clSetEventCallback(gate, CL_COMPLETE, lock_for_event, &count));
  assert_works(clSetEventCallback(fill, CL_COMPLETE, lock_for_event, &count));
  assert_works(clSetUserEventStatus(gate, CL_COMPLETE));
  assert_works(clFinish(queue));
  assert_works(clSetEventCallback(fill, CL_COMPLETE, lock_for_event, &count));
  pthread_mutex_unlock(&contested);
  assert_true(comes_to(&count, 4));
  assert_works(clReleaseEvent(gate));
  assert_works(clReleaseEvent(fill));
}

enum { party = 5 };

static void CL_CALLBACK wait_for_the_others(cl_event event, cl_int status, void *counts) {
  (void)event, (void)status;
  atomic_int *arrived = counts, *left = arrived + 1;
  ++*arrived;
  *left += comes_to(arrived, party);
}

static void a_callback_may_wait_for_a_later_one(void **state) {
  (void)state;
  atomic_int counts[2] = {0, 0};
  cl_event gate = make_user_event(), marker = marker_after(gate);
  for (int i = 0; i < party; ++i) {
    assert_works(clSetEventCallback(marker, CL_COMPLETE, wait_for_the_others, counts));
  }
  let_go(gate, marker);
  assert_true(comes_to(&counts[1], party));
}

static void CL_CALLBACK dawdle(cl_event event, cl_int status, void *count) {
  (void)event, (void)status;
  usleep(2000);
  ++*(atomic_int *)count;
}

/* Together they take longer than a finish would wait for one. */
static void a_finish_outlasts_quick_callbacks_even_after_one_has_blocked(void **state) {
  enum { many = 80 };
  a_lock_held_across_a_finish_hangs_nothing(state);
  /* On an overloaded machine a quick callback can look blocked. */
  bool has_outlasted = false;
  for (int tries = 0; tries < 200 && !has_outlasted; ++tries) {
    atomic_int count = 0;
    cl_event gate = make_user_event(), marker = marker_after(gate);
    for (int i = 0; i < many; ++i) {
      assert_works(clSetEventCallback(marker, CL_COMPLETE, dawdle, &count));
    }
    let_go(gate, marker);
    assert_works(clFinish(queue));
    has_outlasted = count == many;
    assert_true(comes_to(&count, many));
  }
  assert_true(has_outlasted);
}

static void CL_CALLBACK free_slowly(cl_command_queue from, cl_uint size, void **pointers,
                                    void *result) {
  (void)from, (void)size, (void)pointers;
  usleep(150000);
  block_in_every_way(result);
}

static void a_function_that_frees_is_part_of_its_command(void **state) {
  (void)state;
  atomic_int result = 0;
  void *pointer = &result;
  assert_works(clEnqueueSVMFree(queue, 1, &pointer, free_slowly, &result, 0, NULL, NULL));
  assert_works(clFinish(queue));
  assert_int_equal(result, 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(callbacks_get_their_status_even_after_a_release),
      cmocka_unit_test(a_running_command_has_had_its_callbacks_and_stalls_no_other_queue),
      cmocka_unit_test(callbacks_and_native_kernels_may_block),
      cmocka_unit_test(a_lock_held_across_a_finish_hangs_nothing),
      cmocka_unit_test(a_callback_may_wait_for_a_later_one),
      cmocka_unit_test(a_finish_outlasts_quick_callbacks_even_after_one_has_blocked),
      cmocka_unit_test(a_function_that_frees_is_part_of_its_command),
  };
  /* Checks on the driver's threads cannot jump back to cmocka. */
  setenv("CMOCKA_TEST_ABORT", "1", 1);
  return cmocka_run_group_tests(tests, start_opencl, stop_opencl);
}
