/* The queries about sub-groups, their setting, and the groups that are chosen for them. */
#include "support.h"

static const char source[] =
    "uint size(void) { return get_max_sub_group_size(); }\n"
    "kernel void any(global uint *out) {\n"
    "  if (get_global_id(0) + get_global_id(1) + get_global_id(2) != 0) return;\n"
    "  out[0] = size();\n"
    "  out[1] = get_local_size(0) * get_local_size(1) * get_local_size(2);\n"
    "}\n"
    "__attribute__((intel_reqd_sub_group_size(8), reqd_work_group_size(24, 1, 1)))\n"
    "kernel void eight(global uint *out) { out[0] = size(); }\n"
    "kernel void none(void) {}\n";

static cl_program program;

static int build_kernels(void **state) {
  setenv("CPUDEV_SUB_GROUP_SIZE", "32", 1);
  start_opencl(state);
  program = make_program(source);
  return clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
}

static int release_kernels(void **state) {
  assert_works(clReleaseProgram(program));
  return stop_opencl(state);
}

static const size_t local[] = {10, 7};

static size_t ask(cl_kernel kernel, cl_kernel_sub_group_info query) {
  return INFO(size_t, clGetKernelSubGroupInfo, kernel, NULL, query, sizeof local, local);
}

/* Gives what the first work-item writes. */
static cl_uint2 run(cl_kernel kernel, const size_t global[3]) {
  cl_uint2 result = {{0}};
  cl_mem buffer = make_buffer(sizeof result, &result);
  assert_works(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
  assert_works(clEnqueueNDRangeKernel(queue, kernel, 3, NULL, global, NULL, 0, NULL, NULL));
  read_buffer(buffer, sizeof result, &result);
  assert_works(clReleaseMemObject(buffer));
  return result;
}

static void the_device_has_sub_groups(void **state) {
  (void)state;
  size_t sizes[5];
  assert_works(clGetDeviceInfo(device, CL_DEVICE_SUB_GROUP_SIZES_INTEL, sizeof sizes, sizes, NULL));
  assert_memory_equal(sizes, ((size_t[]){4, 8, 16, 32, 64}), sizeof sizes);
  assert_int_equal(INFO(cl_uint, clGetDeviceInfo, device, CL_DEVICE_MAX_NUM_SUB_GROUPS) * 4,
                   INFO(size_t, clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_GROUP_SIZE));
  assert_true(
      INFO(cl_bool, clGetDeviceInfo, device, CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT));
  assert_true(
      INFO(cl_bool, clGetDeviceInfo, device, CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS));
  assert_non_null(strstr(TEXT(clGetDeviceInfo, device, CL_DEVICE_VERSION), "sub-groups of 32"));
  assert_non_null(clGetExtensionFunctionAddressForPlatform(platform, "clGetKernelSubGroupInfoKHR"));
}

static void a_kernel_has_its_required_size_or_that_of_the_setting(void **state) {
  (void)state;
  static const struct {
    const char *name;
    size_t size, required, count, most;
  } kernels[] = {{"any", 32, 0, 3, 256}, {"eight", 8, 8, 9, 3}, {"none", 32, 0, 3, 256}};
  for (size_t i = 0; i < COUNT_OF(kernels); ++i) {
    cl_kernel kernel = make_kernel(program, kernels[i].name);
    assert_int_equal(ask(kernel, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE), kernels[i].size);
    assert_int_equal(ask(kernel, CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL), kernels[i].required);
    assert_int_equal(ask(kernel, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE), kernels[i].count);
    assert_int_equal(ask(kernel, CL_KERNEL_MAX_NUM_SUB_GROUPS), kernels[i].most);
    assert_int_equal(ask(kernel, CL_KERNEL_COMPILE_NUM_SUB_GROUPS), 0);
    assert_true(
        INFO(cl_ulong, clGetKernelWorkGroupInfo, kernel, NULL, CL_KERNEL_SPILL_MEM_SIZE_INTEL) > 0);
    if (i < 2) {
      assert_int_equal(run(kernel, (size_t[]){48, 1, 1}).s[0], kernels[i].size);
    }
    assert_works(clReleaseKernel(kernel));
  }
}

static void a_build_option_overrides_the_setting(void **state) {
  (void)state;
  cl_program other = make_program(source);
  assert_works(clBuildProgram(other, 0, NULL, "--sub-group-size=16", NULL, NULL));
  cl_kernel kernel = make_kernel(other, "any");
  assert_int_equal(ask(kernel, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE), 16);
  assert_int_equal(run(kernel, (size_t[]){1, 1, 1}).s[0], 16);
  assert_works(clReleaseKernel(kernel));
  assert_works(clReleaseProgram(other));
}

static void a_count_of_sub_groups_gives_a_local_size(void **state) {
  (void)state;
  static const struct {
    const char *name;
    size_t count, axes, local[3];
  } cases[] = {{"any", 3, 3, {96, 1, 1}},   {"any", 256, 1, {8192, 7, 7}},
               {"any", 257, 2, {0, 0, 7}},  {"any", 0, 1, {0, 7, 7}},
               {"eight", 3, 2, {24, 1, 7}}, {"eight", 2, 1, {0, 7, 7}}};
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    cl_kernel kernel = make_kernel(program, cases[i].name);
    size_t answer[3] = {7, 7, 7};
    assert_works(clGetKernelSubGroupInfo(kernel, device, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT,
                                         sizeof(size_t), &cases[i].count,
                                         cases[i].axes * sizeof(size_t), answer, NULL));
    assert_memory_equal(answer, cases[i].local, sizeof answer);
    assert_works(clReleaseKernel(kernel));
  }
}

static void bad_queries_are_refused(void **state) {
  (void)state;
  cl_kernel kernel = make_kernel(program, "any");
  static const size_t huge[4] = {SIZE_MAX, 2, 1, 1};
  static const struct {
    cl_kernel_sub_group_info query;
    size_t input_size;
    const void *input;
    size_t room;
  } cases[] = {{CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof local, NULL, sizeof(size_t)},
               {CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, 0, local, sizeof(size_t)},
               {CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, 3, local, sizeof(size_t)},
               {CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, sizeof huge, huge, sizeof(size_t)},
               {CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, sizeof local, huge, sizeof(size_t)},
               {CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, sizeof local, local, sizeof(size_t)},
               {CL_KERNEL_MAX_NUM_SUB_GROUPS, 0, NULL, 1},
               {CL_KERNEL_NUM_ARGS, 0, NULL, sizeof(size_t)}};
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    size_t answer;
    assert_gives(clGetKernelSubGroupInfo(kernel, NULL, cases[i].query, cases[i].input_size,
                                         cases[i].input, cases[i].room, &answer, NULL),
                 CL_INVALID_VALUE);
  }
  assert_works(clReleaseKernel(kernel));
}

static void a_chosen_group_has_whole_sub_groups(void **state) {
  (void)state;
  static const size_t ranges[][3] = {{32, 1, 1}, {96, 1, 1}, {24, 12, 1}, {6, 10, 8}, {1, 1, 160}};
  cl_kernel kernel = make_kernel(program, "any");
  for (size_t i = 0; i < COUNT_OF(ranges); ++i) {
    const cl_uint items = run(kernel, ranges[i]).s[1];
    assert_true(items != 0 && items % 32 == 0);
  }
  assert_int_equal(run(kernel, (size_t[]){30, 1, 1}).s[1], 30);
  assert_works(clReleaseKernel(kernel));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_device_has_sub_groups),
      cmocka_unit_test(a_kernel_has_its_required_size_or_that_of_the_setting),
      cmocka_unit_test(a_build_option_overrides_the_setting),
      cmocka_unit_test(a_count_of_sub_groups_gives_a_local_size),
      cmocka_unit_test(bad_queries_are_refused),
      cmocka_unit_test(a_chosen_group_has_whole_sub_groups),
  };
  return cmocka_run_group_tests(tests, build_kernels, release_kernels);
}
