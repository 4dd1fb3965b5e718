/* Kernels: their arguments, their ranges and the queries about them. */
#include "support.h"

#include <stdio.h>

static const char source[] =
    "kernel void sizes(global uint *out) {\n"
    "  out[get_global_id(0) - get_global_offset(0)] = get_global_id(0) * 100 + get_local_size(0);\n"
    "}\n"
    "kernel __attribute__((reqd_work_group_size(4, 1, 1)))\n"
    "void mirror(global int *restrict out, constant int *in, local volatile int *tile, int4 add) "
    "{\n"
    "  tile[get_local_id(0)] = in[get_global_id(0)];\n"
    "  barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  out[get_global_id(0)] = tile[3 - get_local_id(0)] + add.w;\n"
    "}\n"
    "#define IN(n) global const int *n\n"
    "kernel void sum(global int *out, IN(a), IN(b), IN(c), IN(d), IN(e), IN(f), IN(g), IN(h),\n"
    "                IN(i), IN(optional)) {\n"
    "  *out = *a + *b + *c + *d + *e + *f + *g + *h + *i + (optional ? *optional : 1000);\n"
    "}\n";

static cl_program program;

static int build_kernels(void **state) {
  start_opencl(state);
  program = make_program(source);
  return clBuildProgram(program, 0, NULL, "-cl-kernel-arg-info", NULL, NULL);
}

static int release_kernels(void **state) {
  assert_works(clReleaseProgram(program));
  return stop_opencl(state);
}

static cl_int set_buffer(cl_kernel kernel, cl_uint index, cl_mem buffer) {
  return clSetKernelArg(kernel, index, sizeof(cl_mem), &buffer);
}

/* A `group` of zero leaves the choice to the driver. */
static cl_int launch(cl_kernel kernel, size_t items, size_t group) {
  return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, group != 0 ? &group : NULL, 0, NULL,
                                NULL);
}

static void arguments_are_checked_copied_at_launch_and_cloned(void **state) {
  (void)state;
  int values[] = {1, 2, 3, 4, 5, 6, 7, 8};
  cl_mem in = make_buffer(sizeof values, values), out = make_buffer(sizeof values, NULL);
  cl_int4 add = {{0, 0, 0, 10}};
  cl_kernel kernel = make_kernel(program, "mirror");
  assert_gives(set_buffer(kernel, 4, in), CL_INVALID_ARG_INDEX);
  assert_gives(set_buffer(kernel, 0, (cl_mem)queue), CL_INVALID_MEM_OBJECT);
  assert_gives(clSetKernelArg(kernel, 0, 1, &in), CL_INVALID_ARG_SIZE);
  assert_gives(clSetKernelArg(kernel, 2, 16, values), CL_INVALID_ARG_VALUE);
  assert_gives(clSetKernelArg(kernel, 2, 0, NULL), CL_INVALID_ARG_SIZE);
  assert_gives(clSetKernelArg(kernel, 3, 4, &add), CL_INVALID_ARG_SIZE);
  assert_gives(clSetKernelArg(kernel, 3, sizeof add, NULL), CL_INVALID_ARG_VALUE);
  assert_gives(clSetKernelArgSVMPointer(kernel, 3, values), CL_INVALID_ARG_VALUE);
  assert_works(set_buffer(kernel, 0, out));
  assert_works(set_buffer(kernel, 1, in));
  assert_works(clSetKernelArg(kernel, 3, sizeof add, &add));
  assert_gives(launch(kernel, 8, 4), CL_INVALID_KERNEL_ARGS);
  assert_works(clSetKernelArg(kernel, 2, SIZE_MAX, NULL));
  assert_gives(launch(kernel, 8, 4), CL_OUT_OF_RESOURCES);
  assert_works(clSetKernelArg(kernel, 2, 16, NULL));
  assert_gives(launch(kernel, 8, 2), CL_INVALID_WORK_GROUP_SIZE);

  cl_kernel clone = clCloneKernel(kernel, NULL);
  cl_event gate = make_user_event();
  assert_works(clEnqueueWaitForEvents(queue, 1, &gate));
  add.s[3] = 20;
  assert_works(clSetKernelArg(kernel, 3, sizeof add, &add));
  assert_works(launch(kernel, 8, 0));
  assert_works(launch(clone, 4, 4));
  assert_works(set_buffer(kernel, 0, in));
  assert_works(clReleaseKernel(kernel));
  assert_works(clReleaseKernel(clone));
  assert_works(clSetUserEventStatus(gate, CL_COMPLETE));
  read_buffer(out, sizeof values, values);
  assert_memory_equal(values, ((int[]){14, 13, 12, 11, 28, 27, 26, 25}), sizeof values);
  assert_works(clReleaseEvent(gate));
  assert_works(clReleaseMemObject(in));
  assert_works(clReleaseMemObject(out));
}

static void a_launch_holds_its_buffers_and_a_kernel_does_not(void **state) {
  (void)state;
  int total = 0;
  atomic_int destroyed = 0;
  cl_kernel kernel = make_kernel(program, "sum");
  assert_works(clSetKernelArgSVMPointer(kernel, 0, &total));
  assert_works(set_buffer(kernel, 10, NULL));
  cl_mem buffers[9];
  for (int i = 0; i < 9; ++i) {
    buffers[i] = make_buffer(sizeof i, &i);
    assert_works(clSetMemObjectDestructorCallback(buffers[i], count_destruction, &destroyed));
    assert_works(set_buffer(kernel, (cl_uint)i + 1, buffers[i]));
  }
  cl_event gate = make_user_event();
  assert_works(clEnqueueTask(queue, kernel, 1, &gate, NULL));
  for (int i = 0; i < 9; ++i) {
    assert_works(clReleaseMemObject(buffers[i]));
  }
  assert_int_equal(destroyed, 0);
  assert_works(clSetUserEventStatus(gate, CL_COMPLETE));
  assert_works(clFinish(queue));
  assert_int_equal(total, 1036);
  assert_true(comes_to(&destroyed, 9));

  /* New buffers take over the dead ones' handles, but not their place as arguments. */
  for (int i = 0; i < 9; ++i) {
    buffers[i] = make_buffer(sizeof i, NULL);
  }
  assert_gives(launch(kernel, 1, 1), CL_INVALID_KERNEL_ARGS);
  for (int i = 0; i < 9; ++i) {
    assert_works(clReleaseMemObject(buffers[i]));
  }
  assert_works(clReleaseEvent(gate));
  assert_works(clReleaseKernel(kernel));
}

static void ranges_are_checked(void **state) {
  (void)state;
  const size_t most = INFO(size_t, clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  const struct {
    cl_uint rank;
    size_t offset[3], items[3], group[3];
    cl_int code;
  } cases[] = {
      {0, {0}, {1}, {1}, CL_INVALID_WORK_DIMENSION},
      {4, {0}, {1}, {1}, CL_INVALID_WORK_DIMENSION},
      {1, {SIZE_MAX}, {1}, {1}, CL_INVALID_GLOBAL_OFFSET},
      {3, {0}, {SIZE_MAX, SIZE_MAX, 2}, {1, 1, 1}, CL_INVALID_GLOBAL_WORK_SIZE},
      {1, {0}, {most + 1}, {most + 1}, CL_INVALID_WORK_ITEM_SIZE},
      {2, {0}, {most, 2}, {most, 2}, CL_INVALID_WORK_GROUP_SIZE},
      {1, {0}, {8}, {0}, CL_INVALID_WORK_GROUP_SIZE},
      {1, {0}, {8}, {3}, CL_INVALID_WORK_GROUP_SIZE},
      {2, {0}, {8, 0}, {4, 4}, CL_SUCCESS},
      {1, {0}, {0}, {0}, CL_SUCCESS},
  };
  cl_kernel kernel = make_kernel(program, "sizes");
  assert_works(set_buffer(kernel, 0, NULL));
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    assert_gives(clEnqueueNDRangeKernel(queue, kernel, cases[i].rank, cases[i].offset,
                                        cases[i].items, cases[i].group, 0, NULL, NULL),
                 cases[i].code);
  }
  assert_works(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, NULL, NULL, 0, NULL, NULL));
  assert_works(clFinish(queue));
  assert_works(clReleaseKernel(kernel));
}

static void groups_are_whole_unless_the_program_asks_for_version_3(void **state) {
  (void)state;
  enum { items = 1001 };
  cl_uint out[items] = {2}; /* No divisor of `items`. */
  cl_kernel kernel = make_kernel(program, "sizes");
  assert_works(clSetKernelArgSVMPointer(kernel, 0, out));
  assert_works(launch(kernel, items, 0));
  assert_works(clFinish(queue));
  assert_int_equal(items % out[0], 0);
  assert_int_equal(out[items - 1], (items - 1) * 100 + out[0]);
  assert_works(clReleaseKernel(kernel));

  cl_program modern = make_program(source);
  assert_works(clBuildProgram(modern, 0, NULL, "-cl-std=CL3.0", NULL, NULL));
  kernel = make_kernel(modern, "sizes");
  assert_works(clReleaseProgram(modern));
  assert_gives(clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_NAME, 0, NULL, NULL),
               CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
  assert_works(clSetKernelArgSVMPointer(kernel, 0, out));
  const size_t offset = 7, few = 5, group = 3;
  assert_works(clEnqueueNDRangeKernel(queue, kernel, 1, &offset, &few, &group, 0, NULL, NULL));
  assert_works(clFinish(queue));
  assert_memory_equal(out, ((cl_uint[]){703, 803, 903, 1002, 1102}), few * sizeof out[0]);
  assert_works(clReleaseKernel(kernel));
}

static void host_and_kernel_share_an_atomic_counter(void **state) {
  (void)state;
  enum { items = 1 << 16 };
  cl_program counting =
      make_program("kernel void count(global atomic_int *n) { atomic_fetch_add(n, 1); }");
  assert_works(clBuildProgram(counting, 0, NULL, "-cl-std=CL3.0", NULL, NULL));
  cl_kernel kernel = make_kernel(counting, "count");
  int *counter =
      clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS, sizeof(int), 0);
  *counter = 0;
  assert_works(clSetKernelArgSVMPointer(kernel, 0, counter));
  assert_works(launch(kernel, items, 0));
  for (int i = 0; i < items; ++i) {
    __atomic_fetch_add(counter, 1, __ATOMIC_SEQ_CST);
  }
  assert_works(clFinish(queue));
  assert_int_equal(*counter, 2 * items);
  clSVMFree(context, counter);
  assert_works(clReleaseKernel(kernel));
  assert_works(clReleaseProgram(counting));
}

static void a_kernel_may_use_all_that_the_device_reports(void **state) {
  (void)state;
  const cl_uint tables = INFO(cl_uint, clGetDeviceInfo, device, CL_DEVICE_MAX_CONSTANT_ARGS);
  const size_t table_bytes =
      (size_t)INFO(cl_ulong, clGetDeviceInfo, device, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
  const size_t spare_bytes = INFO(size_t, clGetDeviceInfo, device, CL_DEVICE_MAX_PARAMETER_SIZE) -
                             (tables + 1) * sizeof(void *);
  /* OpenCL allows 255 arguments, and programs keep a table's size in an int. */
  assert_in_range(tables, 8, 253);
  assert_in_range(table_bytes, 64 << 10, CL_INT_MAX);

  char text[16384];
  int at = sprintf(text, "struct Rest { uchar c[%zu]; }; kernel void k(", spare_bytes);
  for (cl_uint i = 0; i < tables; ++i) {
    at += sprintf(text + at, "constant uchar *t%u, ", i);
  }
  at += sprintf(text + at, "struct Rest r, global uint *out) { *out = r.c[%zu]", spare_bytes - 1);
  for (cl_uint i = 0; i < tables; ++i) {
    at += sprintf(text + at, " + t%u[%zu]", i, table_bytes - 1);
  }
  sprintf(text + at, "; }");
  cl_program generated = make_program(text);
  assert_works(clBuildProgram(generated, 0, NULL, NULL, NULL, NULL));
  cl_kernel kernel = make_kernel(generated, "k");

  unsigned char *bytes = calloc(table_bytes, 1);
  bytes[table_bytes - 1] = 3;
  bytes[spare_bytes - 1] = 7;
  cl_mem table = make_buffer(table_bytes, bytes), out = make_buffer(sizeof(cl_uint), NULL);
  for (cl_uint i = 0; i < tables; ++i) {
    assert_works(set_buffer(kernel, i, table));
  }
  assert_works(clSetKernelArg(kernel, tables, spare_bytes, bytes));
  assert_works(set_buffer(kernel, tables + 1, out));
  assert_works(launch(kernel, 1, 0));
  cl_uint sum = 0;
  read_buffer(out, sizeof sum, &sum);
  assert_int_equal(sum, 3 * tables + 7);

  free(bytes);
  assert_works(clReleaseMemObject(table));
  assert_works(clReleaseMemObject(out));
  assert_works(clReleaseKernel(kernel));
  assert_works(clReleaseProgram(generated));
}

static void a_program_without_kernels_makes_none(void **state) {
  (void)state;
  cl_program empty = make_program("int twice(int x) { return 2 * x; }");
  assert_works(clBuildProgram(empty, 0, NULL, NULL, NULL, NULL));
  cl_uint count = 1;
  assert_works(clCreateKernelsInProgram(empty, 0, NULL, &count));
  assert_int_equal(count, 0);
  assert_works(clReleaseProgram(empty));
}

static void a_kernel_describes_itself(void **state) {
  (void)state;
  cl_kernel kernels[3];
  assert_gives(clCreateKernelsInProgram(program, 2, kernels, NULL), CL_INVALID_VALUE);
  assert_works(clCreateKernelsInProgram(program, 3, kernels, NULL));
  cl_kernel kernel = kernels[1];
  assert_string_equal(TEXT(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME), "mirror");
  assert_non_null(strstr(TEXT(clGetKernelInfo, kernel, CL_KERNEL_ATTRIBUTES), "reqd_work_group"));
  assert_int_equal(INFO(cl_uint, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS), 4);
  assert_int_equal(INFO(size_t, clGetKernelWorkGroupInfo, kernel, NULL, CL_KERNEL_WORK_GROUP_SIZE),
                   4);
  assert_works(clSetKernelArg(kernel, 2, 100, NULL));
  assert_int_equal(
      INFO(cl_ulong, clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_LOCAL_MEM_SIZE), 100);

  static const struct {
    const char *name, *type;
    cl_kernel_arg_address_qualifier space;
    cl_kernel_arg_type_qualifier qualifiers;
  } parameters[] = {
      {"out", "int*", CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_TYPE_RESTRICT},
      {"in", "int*", CL_KERNEL_ARG_ADDRESS_CONSTANT, CL_KERNEL_ARG_TYPE_CONST},
      {"tile", "int*", CL_KERNEL_ARG_ADDRESS_LOCAL, CL_KERNEL_ARG_TYPE_VOLATILE},
      {"add", "int4", CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_TYPE_NONE},
  };
  for (cl_uint i = 0; i < COUNT_OF(parameters); ++i) {
    assert_string_equal(TEXT(clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_NAME),
                        parameters[i].name);
    assert_string_equal(TEXT(clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_TYPE_NAME),
                        parameters[i].type);
    assert_int_equal(INFO(cl_uint, clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER),
                     parameters[i].space);
    assert_int_equal(INFO(cl_bitfield, clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_TYPE_QUALIFIER),
                     parameters[i].qualifiers);
  }
  for (size_t i = 0; i < COUNT_OF(kernels); ++i) {
    assert_works(clReleaseKernel(kernels[i]));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(arguments_are_checked_copied_at_launch_and_cloned),
      cmocka_unit_test(a_launch_holds_its_buffers_and_a_kernel_does_not),
      cmocka_unit_test(ranges_are_checked),
      cmocka_unit_test(groups_are_whole_unless_the_program_asks_for_version_3),
      cmocka_unit_test(host_and_kernel_share_an_atomic_counter),
      cmocka_unit_test(a_kernel_may_use_all_that_the_device_reports),
      cmocka_unit_test(a_program_without_kernels_makes_none),
      cmocka_unit_test(a_kernel_describes_itself),
  };
  return cmocka_run_group_tests(tests, build_kernels, release_kernels);
}
