/* Unified shared memory, and the calls that reach program-scope variables. */
#include "support.h"

#include <stdint.h>

typedef cl_int (*clGetDeviceGlobalVariablePointerINTEL_fn)(cl_device_id, cl_program, const char *,
                                                           size_t *, void **);
typedef cl_int (*clEnqueueReadGlobalVariableINTEL_fn)(cl_command_queue, cl_program, const char *,
                                                      cl_bool, size_t, size_t, void *, cl_uint,
                                                      const cl_event *, cl_event *);
typedef cl_int (*clEnqueueWriteGlobalVariableINTEL_fn)(cl_command_queue, cl_program, const char *,
                                                       cl_bool, size_t, size_t, const void *,
                                                       cl_uint, const cl_event *, cl_event *);

#define host_alloc CALL(clHostMemAllocINTEL)
#define device_alloc CALL(clDeviceMemAllocINTEL)
#define shared_alloc CALL(clSharedMemAllocINTEL)
#define usm_free CALL(clMemFreeINTEL)
#define blocking_free CALL(clMemBlockingFreeINTEL)
#define usm_copy CALL(clEnqueueMemcpyINTEL)
#define usm_fill CALL(clEnqueueMemFillINTEL)
#define set_pointer CALL(clSetKernelArgMemPointerINTEL)
#define variable_pointer CALL(clGetDeviceGlobalVariablePointerINTEL)
#define read_variable CALL(clEnqueueReadGlobalVariableINTEL)
#define write_variable CALL(clEnqueueWriteGlobalVariableINTEL)
#define FACT(type, pointer, name)                                                                  \
  INFO(type, CALL(clGetMemAllocInfoINTEL), context, pointer, CL_MEM_ALLOC_##name##_INTEL)
#define FLAGS(flags) ((cl_mem_properties_intel[]){CL_MEM_ALLOC_FLAGS_INTEL, flags, 0})

static const char source[] =
    "global int table[4] = {1, 2, 3, 4};\n"
    "kernel void add(global int *to) { *to += table[1]; }\n"
    "kernel void follow(global uintptr_t *at) { ++*(global int *)*at; }\n"
    "kernel void paint(write_only image2d_t to) { write_imageui(to, (int2)0, 7); }\n";
static cl_program program;

static cl_program build_source(void) {
  const char *text = source;
  cl_program built = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
  assert_works(clBuildProgram(built, 0, NULL, "-cl-std=CL3.0", NULL, NULL));
  return built;
}

static int set_up(void **state) {
  const int status = start_opencl(state);
  program = build_source();
  return status;
}

static int tear_down(void **state) {
  assert_works(clReleaseProgram(program));
  return stop_opencl(state);
}

static void assert_command(cl_event event, cl_command_type type) {
  assert_works(clWaitForEvents(1, &event));
  assert_int_equal(INFO(cl_command_type, clGetEventInfo, event, CL_EVENT_COMMAND_TYPE), type);
  assert_works(clReleaseEvent(event));
}

static void the_device_has_every_capability(void **state) {
  (void)state;
  assert_non_null(strstr(TEXT(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS),
                         "cl_intel_unified_shared_memory"));
  for (cl_device_info query = CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL;
       query <= CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL; ++query) {
    assert_int_equal(INFO(cl_bitfield, clGetDeviceInfo, device, query), 15);
  }
  cl_command_queue made = CALL(clCreateCommandQueueWithPropertiesKHR)(context, device, NULL, NULL);
  assert_works(clReleaseCommandQueue(made));
}

static void allocations_describe_themselves_until_they_are_freed(void **state) {
  (void)state;
  const cl_bitfield combined = CL_MEM_ALLOC_WRITE_COMBINED_INTEL;
  const cl_bitfield placed = CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL;
  const struct {
    char *base;
    cl_uint type;
    cl_device_id device;
    cl_bitfield flags;
    size_t alignment;
  } rows[] = {
      {host_alloc(context, FLAGS(combined), 10, 0, NULL), CL_MEM_TYPE_HOST_INTEL, NULL, combined,
       128},
      {device_alloc(context, device, NULL, 10, 4, NULL), CL_MEM_TYPE_DEVICE_INTEL, device, 0, 4},
      {shared_alloc(context, device, FLAGS(placed), 10, 128, NULL), CL_MEM_TYPE_SHARED_INTEL,
       device, placed, 128},
      {shared_alloc(context, NULL, FLAGS(0), 10, 1 << 16, NULL), CL_MEM_TYPE_SHARED_INTEL, NULL, 0,
       1 << 16}};
  for (size_t i = 0; i < COUNT_OF(rows); ++i) {
    char *base = rows[i].base;
    assert_int_equal((uintptr_t)base % rows[i].alignment, 0);
    assert_int_equal(FACT(cl_uint, base + 9, TYPE), rows[i].type);
    assert_ptr_equal(FACT(void *, base + 9, BASE_PTR), base);
    assert_int_equal(FACT(size_t, base, SIZE), 10);
    assert_ptr_equal(FACT(cl_device_id, base, DEVICE), rows[i].device);
    assert_int_equal(FACT(cl_bitfield, base, FLAGS), rows[i].flags);
    assert_int_equal(FACT(cl_uint, base + 10, TYPE), CL_MEM_TYPE_UNKNOWN_INTEL);
    assert_gives(usm_free(context, base + 1), CL_INVALID_VALUE);
    assert_gives(blocking_free(context, base + 1), CL_INVALID_VALUE);
    assert_works(usm_free(context, base));
    assert_gives(blocking_free(context, base), CL_INVALID_VALUE);
    assert_null(FACT(void *, base, BASE_PTR));
    assert_int_equal(FACT(size_t, base, SIZE), 0);
  }
  assert_works(usm_free(context, NULL));
  assert_works(blocking_free(context, NULL));
  assert_gives(CALL(clGetMemAllocInfoINTEL)(context, NULL, CL_MEM_SIZE, 0, NULL, NULL),
               CL_INVALID_VALUE);
}

static void bad_requests_are_refused(void **state) {
  (void)state;
  const cl_bitfield on_host = CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL;
  const cl_bitfield on_device = CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL;
  const cl_mem_properties_intel twice[] = {CL_MEM_ALLOC_FLAGS_INTEL, 0, CL_MEM_ALLOC_FLAGS_INTEL, 0,
                                           0};
  const cl_mem_properties_intel unknown[] = {CL_MEM_SIZE, 0, 0};
  assert_refused(host_alloc(NULL, NULL, 1, 0, &error), CL_INVALID_CONTEXT);
  assert_refused(host_alloc(context, NULL, 0, 0, &error), CL_INVALID_BUFFER_SIZE);
  assert_refused(host_alloc(context, NULL, SIZE_MAX, 0, &error), CL_INVALID_BUFFER_SIZE);
  assert_refused(host_alloc(context, NULL, 1, 24, &error), CL_INVALID_VALUE);
  assert_refused(host_alloc(context, twice, 1, 0, &error), CL_INVALID_PROPERTY);
  assert_refused(host_alloc(context, unknown, 1, 0, &error), CL_INVALID_PROPERTY);
  assert_refused(host_alloc(context, FLAGS(8), 1, 0, &error), CL_INVALID_PROPERTY);
  assert_refused(host_alloc(context, FLAGS(on_host), 1, 0, &error), CL_INVALID_PROPERTY);
  assert_refused(device_alloc(context, device, FLAGS(on_device), 1, 0, &error),
                 CL_INVALID_PROPERTY);
  assert_refused(shared_alloc(context, device, FLAGS(on_host | on_device), 1, 0, &error),
                 CL_INVALID_PROPERTY);
  assert_refused(device_alloc(context, NULL, NULL, 1, 0, &error), CL_INVALID_DEVICE);
  assert_refused(shared_alloc(context, (cl_device_id)queue, NULL, 1, 0, &error), CL_INVALID_DEVICE);

  cl_context other = make_context();
  void *foreign = host_alloc(other, NULL, 1, 0, NULL);
  void *svm = clSVMAlloc(context, 0, 1, 0);
  assert_gives(usm_free(context, foreign), CL_INVALID_VALUE);
  assert_gives(usm_free(context, svm), CL_INVALID_VALUE);
  clSVMFree(context, svm);
  assert_works(usm_free(other, foreign));
  assert_works(clReleaseContext(other));
}

static void large_allocations_are_reused(void **state) {
  (void)state;
  enum { size = 4 << 20 };
  char *first = device_alloc(context, device, NULL, size, 8, NULL);
  first[size - 1] = 42;
  assert_works(blocking_free(context, first));
  char *second = host_alloc(context, NULL, size, 0, NULL);
  assert_ptr_equal(second, first);
  assert_int_equal(second[size - 1], 42);
  assert_int_equal(FACT(cl_uint, second, TYPE), CL_MEM_TYPE_HOST_INTEL);
  assert_works(usm_free(context, second));
  char *aligned = host_alloc(context, NULL, size, 4096, NULL);
  assert_int_equal((uintptr_t)aligned % 4096, 0);
  assert_works(usm_free(context, aligned));
}

static void commands_fill_copy_and_hint(void **state) {
  (void)state;
  char *text = device_alloc(context, device, NULL, 16, 0, NULL);
  char copy[16];
  cl_event event;
  assert_works(CALL(clEnqueueMemsetINTEL)(queue, text, 0x100 + '-', 16, 0, NULL, &event));
  assert_command(event, CL_COMMAND_MEMFILL_INTEL);
  assert_works(usm_fill(queue, text + 2, "ab", 2, 4, 0, NULL, NULL));
  assert_works(usm_copy(queue, CL_FALSE, text + 8, text + 2, 3, 0, NULL, &event));
  assert_command(event, CL_COMMAND_MEMCPY_INTEL);
  assert_works(CALL(clEnqueueMigrateMemINTEL)(queue, text, 16, 0, 0, NULL, &event));
  assert_command(event, CL_COMMAND_MIGRATEMEM_INTEL);
  assert_works(CALL(clEnqueueMemAdviseINTEL)(queue, text, 16, 0, 0, NULL, &event));
  assert_command(event, CL_COMMAND_MEMADVISE_INTEL);
  assert_works(usm_fill(queue, text, "x", 1, 0, 0, NULL, NULL));
  assert_works(usm_copy(queue, CL_TRUE, text, copy, 0, 0, NULL, NULL));
  assert_works(usm_copy(queue, CL_TRUE, copy, text, 16, 0, NULL, NULL));
  assert_memory_equal(copy, "--abab--aba-----", 16);

  assert_gives(usm_copy(queue, CL_TRUE, text + 1, text, 2, 0, NULL, NULL), CL_MEM_COPY_OVERLAP);
  assert_gives(usm_copy(queue, CL_TRUE, NULL, text, 2, 0, NULL, NULL), CL_INVALID_VALUE);
  assert_gives(usm_copy(queue, CL_TRUE, copy, text, 2, 1, NULL, NULL), CL_INVALID_EVENT_WAIT_LIST);
  assert_gives(usm_fill(queue, text + 1, "ab", 2, 2, 0, NULL, NULL), CL_INVALID_VALUE);
  assert_gives(usm_fill(queue, text, "abc", 3, 3, 0, NULL, NULL), CL_INVALID_VALUE);
  assert_gives(usm_fill(queue, text + 1, "a", 1, 16, 0, NULL, NULL), CL_INVALID_VALUE);
  assert_gives(usm_copy(queue, CL_TRUE, text + 1, copy, 16, 0, NULL, NULL), CL_INVALID_VALUE);
  assert_gives(usm_copy(queue, CL_TRUE, copy, text + 1, 16, 0, NULL, NULL), CL_INVALID_VALUE);
  assert_gives(usm_fill(queue, NULL, "a", 1, 1, 0, NULL, NULL), CL_INVALID_VALUE);
  assert_gives(CALL(clEnqueueMigrateMemINTEL)(queue, text, 16, 4, 0, NULL, NULL), CL_INVALID_VALUE);
  assert_gives(CALL(clEnqueueMemAdviseINTEL)(queue, text, 16, 1, 0, NULL, NULL), CL_INVALID_VALUE);
  assert_works(usm_free(context, text));
}

static void kernels_take_pointers_and_buffers_on_them(void **state) {
  (void)state;
  cl_int *numbers = host_alloc(context, NULL, 2 * sizeof *numbers, 0, NULL);
  numbers[0] = 10;
  numbers[1] = 20;
  cl_kernel add = make_kernel(program, "add");
  assert_gives(set_pointer(add, 1, numbers), CL_INVALID_ARG_INDEX);
  assert_works(set_pointer(add, 0, numbers + 1));
  assert_works(clEnqueueTask(queue, add, 0, NULL, NULL));
  assert_refused(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 9, numbers, &error),
                 CL_INVALID_BUFFER_SIZE);
  cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 8, numbers, NULL);
  assert_works(clSetKernelArg(add, 0, sizeof(cl_mem), &buffer));
  assert_works(clEnqueueTask(queue, add, 0, NULL, NULL));
  assert_works(clFinish(queue));
  assert_int_equal(numbers[0], 12);
  assert_int_equal(numbers[1], 22);
  assert_works(clReleaseMemObject(buffer));
  assert_works(clReleaseKernel(add));
  assert_works(usm_free(context, numbers));
}

enum Use { filled, copied, read_into, argument, listed, indirect, use_count };

static void a_blocking_free_waits_for_its_users_alone(void **state) {
  (void)state;
  for (enum Use use = 0; use < use_count; ++use) {
    cl_int *used = shared_alloc(context, device, NULL, sizeof *used, 0, NULL);
    cl_int *unused = host_alloc(context, NULL, sizeof *unused, 0, NULL);
    cl_int other = *used = 0;
    cl_mem buffer = make_buffer(sizeof other, &other);
    cl_kernel kernel = make_kernel(program, use == argument ? "add" : "follow");
    assert_works(set_pointer(kernel, 0, use == argument ? (void *)used : (void *)&used));
    const cl_bool is_indirect = use == indirect;
    assert_works(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL,
                                     sizeof is_indirect, &is_indirect));
    assert_works(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL,
                                     use == listed ? sizeof used : 0, &used));

    cl_event gate = make_user_event();
    cl_event user;
    assert_works(use == filled   ? usm_fill(queue, used, "a", 1, 4, 1, &gate, &user)
                 : use == copied ? usm_copy(queue, CL_FALSE, &other, used, 4, 1, &gate, &user)
                 : use == read_into
                     ? clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, 4, used, 1, &gate, &user)
                     : clEnqueueTask(queue, kernel, 1, &gate, &user));
    assert_works(blocking_free(context, unused));
    assert_free_waits(used, gate, user);
    assert_works(clReleaseKernel(kernel));
    assert_works(clReleaseMemObject(buffer));
  }
}

static void CL_CALLBACK clear_natively(void *arguments) { **(cl_uint **)arguments = 0; }

static void a_blocking_free_waits_for_users_of_the_objects_made_on_it(void **state) {
  (void)state;
  enum { SIDE = 4, BYTES = sizeof(cl_uint) * SIDE * SIDE };
  enum { whole_fill, partial_fill, image_argument, native_argument, way_count };
  cl_kernel paint = make_kernel(program, "paint");
  for (int way = 0; way < way_count; ++way) {
    void *used = host_alloc(context, NULL, BYTES, 0, NULL);
    cl_mem object = way == native_argument
                        ? clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, used, NULL)
                        : clCreateImage2D(context, CL_MEM_USE_HOST_PTR,
                                          &(cl_image_format){CL_R, CL_UNSIGNED_INT32}, SIDE, SIDE,
                                          0, used, NULL);
    cl_event gate = make_user_event();
    cl_event user = NULL;
    if (way == native_argument) {
      assert_works(clEnqueueNativeKernel(queue, clear_natively, (void *)&object, sizeof(cl_mem), 1,
                                         &object, (const void *[]){(void *)&object}, 1, &gate,
                                         &user));
    } else if (way == image_argument) {
      assert_works(clSetKernelArg(paint, 0, sizeof(cl_mem), &object));
      assert_works(clEnqueueTask(queue, paint, 1, &gate, &user));
    } else {
      const size_t region[] = {way == whole_fill ? SIDE : 1, SIDE, 1};
      assert_works(clEnqueueFillImage(queue, object, (cl_uint[4]){7}, (size_t[3]){0}, region, 1,
                                      &gate, &user));
    }
    assert_works(clReleaseMemObject(object));
    assert_free_waits(used, gate, user);
  }
  assert_works(clReleaseKernel(paint));
}

static void variables_are_read_and_written_by_name(void **state) {
  (void)state;
  cl_program own = build_source();
  void *table = NULL;
  size_t size = 0;
  assert_works(variable_pointer(device, own, "table", &size, &table));
  assert_int_equal(size, 16);
  assert_int_equal(((cl_int *)table)[3], 4);
  assert_gives(variable_pointer(device, own, "chair", NULL, &table), CL_INVALID_ARG_VALUE);
  assert_gives(variable_pointer(device, own, NULL, NULL, &table), CL_INVALID_VALUE);

  cl_int number = 7;
  cl_event event;
  assert_gives(write_variable(queue, own, "table", CL_TRUE, 4, 13, &number, 0, NULL, NULL),
               CL_INVALID_VALUE);
  assert_works(write_variable(queue, own, "table", CL_TRUE, 4, 4, &number, 0, NULL, &event));
  assert_command(event, 0x418F);
  cl_kernel add = make_kernel(own, "add");
  assert_works(set_pointer(add, 0, &number));
  assert_works(clEnqueueTask(queue, add, 0, NULL, NULL));
  assert_works(clReleaseKernel(add));

  /* The command outlives its program. */
  cl_int rest[3];
  cl_event gate = make_user_event();
  assert_works(
      read_variable(queue, own, "table", CL_FALSE, sizeof rest, 4, rest, 1, &gate, &event));
  assert_works(clReleaseProgram(own));
  assert_works(clSetUserEventStatus(gate, CL_COMPLETE));
  assert_command(event, 0x418E);
  assert_int_equal(number, 14);
  assert_memory_equal(rest, ((cl_int[]){7, 3, 4}), sizeof rest);
  assert_works(clReleaseEvent(gate));

  const char *text = source;
  cl_program unbuilt = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
  assert_gives(read_variable(queue, unbuilt, "table", CL_TRUE, 4, 0, rest, 0, NULL, NULL),
               CL_INVALID_PROGRAM_EXECUTABLE);
  assert_works(clReleaseProgram(unbuilt));
}

static void a_sub_device_whose_build_failed_has_its_parents_variables(void **state) {
  (void)state;
  const cl_device_partition_property counts[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 0, 0};
  cl_device_id part;
  if (clCreateSubDevices(device, counts, 1, &part, NULL) != CL_SUCCESS) {
    skip();
  }
  cl_context family = clCreateContext(NULL, 2, (cl_device_id[]){part, device}, NULL, NULL, NULL);
  const char *text = source;
  cl_program built = clCreateProgramWithSource(family, 1, &text, NULL, NULL);
  assert_works(clBuildProgram(built, 1, &device, "-cl-std=CL3.0", NULL, NULL));
  assert_gives(clBuildProgram(built, 1, &part, "-cl-std=CL1.2", NULL, NULL),
               CL_BUILD_PROGRAM_FAILURE);
  void *of_parent = NULL, *of_part = NULL;
  assert_works(variable_pointer(device, built, "table", NULL, &of_parent));
  assert_works(variable_pointer(part, built, "table", NULL, &of_part));
  assert_ptr_equal(of_part, of_parent);
  assert_works(clReleaseProgram(built));
  assert_works(clReleaseContext(family));
  assert_works(clReleaseDevice(part));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_device_has_every_capability),
      cmocka_unit_test(allocations_describe_themselves_until_they_are_freed),
      cmocka_unit_test(bad_requests_are_refused),
      cmocka_unit_test(large_allocations_are_reused),
      cmocka_unit_test(commands_fill_copy_and_hint),
      cmocka_unit_test(kernels_take_pointers_and_buffers_on_them),
      cmocka_unit_test(a_blocking_free_waits_for_its_users_alone),
      cmocka_unit_test(a_blocking_free_waits_for_users_of_the_objects_made_on_it),
      cmocka_unit_test(variables_are_read_and_written_by_name),
      cmocka_unit_test(a_sub_device_whose_build_failed_has_its_parents_variables),
  };
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
