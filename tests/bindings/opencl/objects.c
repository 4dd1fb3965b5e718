/* The platform, devices, contexts and queues, and the rules that all handles follow. */
#include "support.h"

#include <dirent.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>

static int count_threads(void) {
  DIR *tasks = opendir("/proc/self/task");
  if (tasks == NULL) {
    return -1;
  }
  int count = 0;
  for (const struct dirent *entry; (entry = readdir(tasks)) != NULL;) {
    count += entry->d_name[0] != '.';
  }
  closedir(tasks);
  return count;
}

static long faults_of_children(void) {
  struct rusage usage;
  getrusage(RUSAGE_CHILDREN, &usage);
  return usage.ru_minflt;
}

static long faults_at_start;

/* It runs first. Among the numbers of the queries, a few belong to extensions. */
static void every_device_query_is_answered_with_no_thread_or_compiler(void **state) {
  (void)state;
  for (cl_device_info query = CL_DEVICE_TYPE; query <= CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED;
       ++query) {
    const bool is_unused = query == 0x105f || (query >= 0x106a && query <= 0x106e);
    size_t size = 0;
    assert_gives(clGetDeviceInfo(device, query, 0, NULL, &size),
                 is_unused ? CL_INVALID_VALUE : CL_SUCCESS);
    if (size != 0) {
      assert_works(clGetDeviceInfo(device, query, size, text_answer, NULL));
      assert_gives(clGetDeviceInfo(device, query, size - 1, text_answer, NULL), CL_INVALID_VALUE);
    }
  }
  assert_int_equal(count_threads(), 1);
  assert_int_equal(faults_of_children(), faults_at_start);
}

static void device_facts_are_the_librarys(void **state) {
  (void)state;
  cpudev_platform library;
  cpudev_device root;
  assert_ok(cpudev_platform_get(1, &library, NULL));
  assert_ok(cpudev_device_get(library, CPUDEV_DEVICE_TYPE_CPU, 1, &root, NULL));
  assert_int_equal(
      INFO(cl_uint, clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS),
      INFO(uint32_t, cpudev_device_get_info, root, CPUDEV_DEVICE_INFO_MAX_COMPUTE_UNITS));
  assert_int_equal(
      INFO(cl_device_fp_config, clGetDeviceInfo, device, CL_DEVICE_DOUBLE_FP_CONFIG),
      INFO(uint32_t, cpudev_device_get_info, root, CPUDEV_DEVICE_INFO_DOUBLE_FP_CONFIG));
  assert_ptr_equal(INFO(cl_platform_id, clGetDeviceInfo, device, CL_DEVICE_PLATFORM), platform);
  assert_memory_equal(TEXT(clGetDeviceInfo, device, CL_DEVICE_VERSION), "OpenCL 3.0 ", 11);
  assert_string_equal(TEXT(clGetPlatformInfo, platform, CL_PLATFORM_NAME), "libcpudev");

  cl_name_version extensions[64];
  size_t size = 0;
  assert_works(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, sizeof extensions,
                               extensions, &size));
  char joined[sizeof extensions] = "";
  for (size_t i = 0, at = 0; i < size / sizeof extensions[0]; ++i) {
    at += (size_t)sprintf(joined + at, i == 0 ? "%s" : " %s", extensions[i].name);
  }
  assert_string_equal(TEXT(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS), joined);
  assert_non_null(strstr(joined, "cl_khr_fp64"));
}

static void the_extensions_of_arithmetic_have_their_queries(void **state) {
  (void)state;
  const cl_device_fp_config least = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN | CL_FP_DENORM;
  assert_int_equal(INFO(cl_bitfield, clGetDeviceInfo, device, CL_DEVICE_HALF_FP_CONFIG) & least,
                   least);
  assert_true(INFO(cl_uint, clGetDeviceInfo, device, CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF) > 0);
  assert_true(INFO(cl_uint, clGetDeviceInfo, device, CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF) > 0);
  /* The atomics of float, double and half, which Debian 12's headers lack. */
  for (cl_device_info query = 0x4231; query <= 0x4233; ++query) {
    assert_int_equal(INFO(cl_bitfield, clGetDeviceInfo, device, query), 7 | 7 << 16);
  }
  assert_int_equal(
      INFO(cl_bitfield, clGetDeviceInfo, device, CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR),
      3);
  cl_device_integer_dot_product_acceleration_properties_khr vectors, packed;
  size_t size = 0;
  assert_works(clGetDeviceInfo(device,
                               CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR,
                               sizeof vectors, &vectors, &size));
  assert_int_equal(size, sizeof vectors);
  assert_works(clGetDeviceInfo(
      device, CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR,
      sizeof packed, &packed, NULL));
  assert_memory_equal(&vectors, &packed, sizeof packed);
}

static void devices_are_found_by_type(void **state) {
  (void)state;
  cl_uint count = 9;
  assert_gives(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 0, NULL, &count), CL_DEVICE_NOT_FOUND);
  assert_int_equal(count, 0);
  assert_works(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU, 0, NULL, &count));
  assert_int_equal(count, 1);
  assert_gives(clGetDeviceIDs(platform, 0, 0, NULL, &count), CL_INVALID_DEVICE_TYPE);
  assert_gives(clGetDeviceIDs(platform, 1 << 20, 0, NULL, &count), CL_INVALID_DEVICE_TYPE);
  assert_works(clGetDeviceIDs(platform, ~(cl_device_type)0, 0, NULL, &count));
  assert_int_equal(count, 1);
  assert_gives(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, NULL), CL_INVALID_VALUE);
}

static void a_sub_device_lives_as_long_as_its_context(void **state) {
  (void)state;
  const cl_uint units = INFO(cl_uint, clGetDeviceInfo, device, CL_DEVICE_PARTITION_MAX_SUB_DEVICES);
  const cl_device_partition_property counts[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 1, 0, 0};
  cl_device_id parts[2];
  assert_gives(clCreateSubDevices(device, counts, 1, parts, NULL), CL_INVALID_VALUE);
  if (units < 2) {
    skip();
  }
  const cl_device_partition_property too_many[] = {CL_DEVICE_PARTITION_BY_COUNTS, units, 1, 0, 0};
  assert_gives(clCreateSubDevices(device, too_many, 2, parts, NULL),
               CL_INVALID_DEVICE_PARTITION_COUNT);
  assert_works(clCreateSubDevices(device, counts, 2, parts, NULL));
  cl_device_partition_property request[5];
  assert_works(clGetDeviceInfo(parts[1], CL_DEVICE_PARTITION_TYPE, sizeof request, request, NULL));
  assert_memory_equal(request, counts, sizeof counts);
  assert_refused(clCreateCommandQueue(context, parts[0], 0, &error), CL_INVALID_DEVICE);

  cl_context holder = clCreateContext(NULL, 2, parts, NULL, NULL, NULL);
  assert_works(clReleaseDevice(parts[0]));
  assert_works(clReleaseDevice(parts[1]));
  assert_ptr_equal(INFO(cl_device_id, clGetDeviceInfo, parts[0], CL_DEVICE_PARENT_DEVICE), device);
  assert_int_equal(INFO(cl_uint, clGetDeviceInfo, parts[0], CL_DEVICE_MAX_COMPUTE_UNITS), 1);
  assert_works(clReleaseContext(holder));
  assert_gives(clRetainDevice(parts[0]), CL_INVALID_DEVICE);
}

static void equal_parts_are_smaller_than_their_device(void **state) {
  (void)state;
  const cl_uint units = INFO(cl_uint, clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS);
  if (INFO(cl_uint, clGetDeviceInfo, device, CL_DEVICE_PARTITION_MAX_SUB_DEVICES) < 2) {
    skip();
  }
  const struct {
    cl_uint size;
    cl_int code;
  } cases[] = {{0, CL_INVALID_VALUE},
               {1, CL_SUCCESS},
               {units, CL_DEVICE_PARTITION_FAILED},
               {units + 1, CL_INVALID_DEVICE_PARTITION_COUNT}};
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    const cl_device_partition_property equally[] = {CL_DEVICE_PARTITION_EQUALLY,
                                                    (cl_device_partition_property)cases[i].size, 0};
    cl_uint count = 0;
    assert_gives(clCreateSubDevices(device, equally, 0, NULL, &count), cases[i].code);
  }
}

static void a_queue_keeps_the_properties_that_it_was_made_with(void **state) {
  (void)state;
  for (cl_bool enable = CL_FALSE; enable <= CL_TRUE; ++enable) {
    assert_gives(clSetCommandQueueProperty(queue, CL_QUEUE_PROFILING_ENABLE, enable, NULL),
                 CL_INVALID_OPERATION);
  }
  assert_int_equal(INFO(cl_bitfield, clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES), 0);
}

static void contexts_and_queues_check_their_properties(void **state) {
  (void)state;
  const cl_context_properties named = (cl_context_properties)platform;
  const cl_context_properties twice[] = {CL_CONTEXT_PLATFORM, named, CL_CONTEXT_PLATFORM, named, 0};
  const cl_context_properties unknown[] = {CL_CONTEXT_PLATFORM, named, 0x7777, 1, 0};
  assert_refused(clCreateContext(twice, 1, &device, NULL, NULL, &error), CL_INVALID_PROPERTY);
  assert_refused(clCreateContext(unknown, 1, &device, NULL, NULL, &error), CL_INVALID_PROPERTY);
  assert_refused(clCreateContextFromType(twice + 2, CL_DEVICE_TYPE_GPU, NULL, NULL, &error),
                 CL_DEVICE_NOT_FOUND);

  static const struct {
    cl_queue_properties list[5];
    cl_int code;
  } cases[] = {
      {{CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE}, CL_SUCCESS},
      {{CL_QUEUE_PROPERTIES, 1 << 12}, CL_INVALID_VALUE},
      {{CL_QUEUE_PROPERTIES, 0, CL_QUEUE_PROPERTIES, 0}, CL_INVALID_VALUE},
      {{CL_QUEUE_SIZE, 64}, CL_INVALID_VALUE},
      {{CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE}, CL_INVALID_VALUE},
      {{CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE},
       CL_INVALID_QUEUE_PROPERTIES},
  };
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    cl_command_queue made =
        clCreateCommandQueueWithProperties(context, device, cases[i].list, &error);
    assert_gives(error, cases[i].code);
    if (made != NULL) {
      cl_queue_properties list[3];
      assert_works(clGetCommandQueueInfo(made, CL_QUEUE_PROPERTIES_ARRAY, sizeof list, list, NULL));
      assert_memory_equal(list, cases[i].list, sizeof list);
      assert_works(clReleaseCommandQueue(made));
    }
  }
}

static void CL_CALLBACK append_digit(cl_context dying, void *digit) {
  (void)dying;
  text_answer[strlen(text_answer)] = *(const char *)digit;
}

static void a_released_object_lives_while_another_needs_it(void **state) {
  (void)state;
  cl_context owner = make_context();
  memset(text_answer, 0, sizeof text_answer);
  assert_works(clSetContextDestructorCallback(owner, append_digit, "1"));
  assert_works(clSetContextDestructorCallback(owner, append_digit, "2"));
  cl_mem buffer = clCreateBuffer(owner, 0, 16, NULL, NULL);
  assert_works(clReleaseContext(owner));
  assert_gives(clReleaseContext(owner), CL_INVALID_CONTEXT);

  assert_ptr_equal(INFO(cl_context, clGetMemObjectInfo, buffer, CL_MEM_CONTEXT), owner);
  assert_works(clRetainContext(owner));
  assert_int_equal(INFO(cl_uint, clGetContextInfo, owner, CL_CONTEXT_REFERENCE_COUNT), 1);
  assert_works(clReleaseContext(owner));
  assert_string_equal(text_answer, "");
  assert_works(clReleaseMemObject(buffer));
  assert_string_equal(text_answer, "21");
  assert_gives(clRetainContext(owner), CL_INVALID_CONTEXT);
}

static void shared_memory_belongs_to_its_context_and_keeps_it_alive(void **state) {
  (void)state;
  cl_context owner = make_context();
  memset(text_answer, 0, sizeof text_answer);
  assert_works(clSetContextDestructorCallback(owner, append_digit, "1"));
  char *shared = clSVMAlloc(owner, 0, 64, 0);
  assert_non_null(shared);
  assert_refused(clCreateBuffer(owner, CL_MEM_USE_HOST_PTR, 2, shared + 63, &error),
                 CL_INVALID_BUFFER_SIZE);
  assert_works(clReleaseContext(owner));

  clSVMFree(context, shared);
  clSVMFree(owner, shared + 1);
  assert_string_equal(text_answer, "");
  clSVMFree(owner, shared);
  assert_string_equal(text_answer, "1");
}

/* The loader reads through the first handle of a call, so these go straight to the driver. */
static void bad_handles_are_refused(void **state) {
  (void)state;
  const cl_icd_dispatch *driver = *(const cl_icd_dispatch **)platform;
  cl_mem buffer = make_buffer(16, NULL);
  cl_mem released = make_buffer(16, NULL);
  assert_works(clReleaseMemObject(released));
  /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
  void *const bad[] = {NULL,     (void *)8, (void *)-64, (char *)buffer + 8,
                       released, platform,  &error};
  for (size_t i = 0; i < COUNT_OF(bad); ++i) {
    assert_gives(driver->clRetainDevice(bad[i]), CL_INVALID_DEVICE);
    assert_gives(driver->clReleaseContext(bad[i]), CL_INVALID_CONTEXT);
    assert_gives(driver->clFinish(bad[i]), CL_INVALID_COMMAND_QUEUE);
    assert_gives(driver->clReleaseMemObject(bad[i]), CL_INVALID_MEM_OBJECT);
    assert_gives(driver->clBuildProgram(bad[i], 0, NULL, NULL, NULL, NULL), CL_INVALID_PROGRAM);
    assert_gives(driver->clSetKernelArg(bad[i], 0, 0, NULL), CL_INVALID_KERNEL);
    assert_gives(driver->clReleaseSampler(bad[i]), CL_INVALID_SAMPLER);
    assert_null(driver->clSVMAlloc(bad[i], 0, 16, 0));
    cl_event event = bad[i];
    assert_gives(driver->clWaitForEvents(1, &event), CL_INVALID_EVENT);
    assert_gives(clEnqueueMarkerWithWaitList(queue, 1, &event, NULL), CL_INVALID_EVENT_WAIT_LIST);
    assert_gives(clEnqueueCopyBuffer(queue, buffer, bad[i], 0, 0, 1, 0, NULL, NULL),
                 CL_INVALID_MEM_OBJECT);
  }
  assert_works(clReleaseMemObject(buffer));
}

/* Returns non-null if two live objects ever shared a handle. */
static void *churn_handles(void *own_size) {
  enum { batch = 100 };
  const size_t size = *(const size_t *)own_size;
  bool is_wrong = false;
  for (int round = 0; round < 50; ++round) {
    cl_mem buffers[batch];
    for (size_t i = 0; i < batch; ++i) {
      buffers[i] = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, size + i, text_answer, NULL);
    }
    for (size_t i = 0; i < batch; ++i) {
      size_t found = 0;
      clGetMemObjectInfo(buffers[i], CL_MEM_SIZE, sizeof found, &found, NULL);
      is_wrong |= found != size + i || clReleaseMemObject(buffers[i]) != CL_SUCCESS;
    }
  }
  return is_wrong ? own_size : NULL;
}

static void threads_make_and_release_objects_at_once(void **state) {
  (void)state;
  size_t sizes[] = {100, 200, 300, 400};
  pthread_t threads[COUNT_OF(sizes)];
  for (size_t i = 0; i < COUNT_OF(sizes); ++i) {
    assert_int_equal(pthread_create(&threads[i], NULL, churn_handles, &sizes[i]), 0);
  }
  for (size_t i = 0; i < COUNT_OF(sizes); ++i) {
    void *fault = NULL;
    pthread_join(threads[i], &fault);
    assert_null(fault);
  }
}

/* A signal pauses a thread at an arbitrary point of its retains and releases. */
static struct {
  cl_context context;
  sem_t has_started, has_paused, may_resume;
  atomic_bool must_stop;
} borrower;

static void await(sem_t *semaphore) {
  while (sem_wait(semaphore) != 0) {
  }
}

static void pause_borrower(int number) {
  (void)number;
  sem_post(&borrower.has_paused);
  await(&borrower.may_resume);
}

static void *retain_and_release(void *unused) {
  sem_post(&borrower.has_started);
  while (!borrower.must_stop) {
    clRetainContext(borrower.context);
    clReleaseContext(borrower.context);
  }
  return unused;
}

static void a_retain_holds_an_object_while_another_thread_retains_it(void **state) {
  (void)state;
  sem_init(&borrower.has_started, 0, 0);
  sem_init(&borrower.has_paused, 0, 0);
  sem_init(&borrower.may_resume, 0, 0);
  assert_int_equal(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = pause_borrower}, NULL), 0);
  for (int round = 0; round < 100; ++round) {
    cl_context owner = borrower.context = make_context();
    cl_mem buffer = clCreateBuffer(owner, 0, 16, NULL, NULL);
    assert_works(clReleaseContext(owner));
    borrower.must_stop = false;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, retain_and_release, NULL), 0);
    await(&borrower.has_started);
    nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
    pthread_kill(thread, SIGUSR1);
    await(&borrower.has_paused);

    /* This thread holds the context throughout: by the buffer, and then by its own reference. */
    assert_works(clRetainContext(owner));
    assert_works(clReleaseMemObject(buffer));
    assert_int_equal(INFO(cl_uint, clGetContextInfo, owner, CL_CONTEXT_NUM_DEVICES), 1);

    borrower.must_stop = true;
    sem_post(&borrower.may_resume);
    pthread_join(thread, NULL);
    assert_works(clReleaseContext(owner));
    assert_gives(clRetainContext(owner), CL_INVALID_CONTEXT);
  }
}

static void CL_CALLBACK keep_reason(const char *reason, const void *more, size_t size, void *kept) {
  (void)more, (void)size;
  snprintf(kept, sizeof text_answer, "%s", reason);
}

static void the_contexts_callback_hears_why_a_call_failed(void **state) {
  (void)state;
  cl_context heard = clCreateContext(NULL, 1, &device, keep_reason, text_answer, NULL);
  assert_refused(clCreateBuffer(heard, 0, 0, NULL, &error), CL_INVALID_BUFFER_SIZE);
  assert_string_equal(text_answer, "size is zero");
  assert_works(clReleaseContext(heard));
}

static void absent_features_give_their_errors(void **state) {
  (void)state;
  assert_refused(clCreatePipe(context, 0, 4, 4, NULL, &error), CL_INVALID_OPERATION);
  assert_refused(clCreateProgramWithBuiltInKernels(context, 1, &device, "a", &error),
                 CL_INVALID_VALUE);
  assert_gives(clSetDefaultDeviceCommandQueue(context, device, queue), CL_INVALID_OPERATION);
}

/* The loader jumps through an entry without looking. Direct3D's are not exported on Linux. */
static void every_call_of_the_loader_has_an_entry(void **state) {
  (void)state;
  void *const *entries = *(void *const **)platform;
#define BETWEEN(first, last)                                                                       \
  (at >= offsetof(cl_icd_dispatch, first) && at <= offsetof(cl_icd_dispatch, last))
  for (size_t at = 0; at <= offsetof(cl_icd_dispatch, clSetContextDestructorCallback);
       at += sizeof(void *)) {
    if (!BETWEEN(clGetDeviceIDsFromD3D10KHR, clEnqueueReleaseD3D10ObjectsKHR) &&
        !BETWEEN(clGetDeviceIDsFromD3D11KHR, clEnqueueReleaseDX9MediaSurfacesKHR)) {
      assert_non_null(entries[at / sizeof(void *)]);
    }
  }
}

int main(void) {
  faults_at_start = faults_of_children();
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_device_query_is_answered_with_no_thread_or_compiler),
      cmocka_unit_test(device_facts_are_the_librarys),
      cmocka_unit_test(the_extensions_of_arithmetic_have_their_queries),
      cmocka_unit_test(devices_are_found_by_type),
      cmocka_unit_test(a_sub_device_lives_as_long_as_its_context),
      cmocka_unit_test(equal_parts_are_smaller_than_their_device),
      cmocka_unit_test(a_queue_keeps_the_properties_that_it_was_made_with),
      cmocka_unit_test(contexts_and_queues_check_their_properties),
      cmocka_unit_test(a_released_object_lives_while_another_needs_it),
      cmocka_unit_test(shared_memory_belongs_to_its_context_and_keeps_it_alive),
      cmocka_unit_test(bad_handles_are_refused),
      cmocka_unit_test(threads_make_and_release_objects_at_once),
      cmocka_unit_test(a_retain_holds_an_object_while_another_thread_retains_it),
      cmocka_unit_test(the_contexts_callback_hears_why_a_call_failed),
      cmocka_unit_test(absent_features_give_their_errors),
      cmocka_unit_test(every_call_of_the_loader_has_an_entry),
  };
  return cmocka_run_group_tests(tests, start_opencl, stop_opencl);
}
