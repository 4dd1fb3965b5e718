/* Programs from SPIR-V, and what the device says of it. */
#include "bindings/opencl/support.h"
#include "compiler/builtins/support.h"

/* Of cl_khr_spirv_queries. */
enum { INSTRUCTION_SETS_QUERY = 0x12B9, EXTENSIONS_QUERY = 0x12BA, CAPABILITIES_QUERY = 0x12BB };

static cl_program program_from(const char *source) {
  write_text(SOURCE, source);
  make_spirv(SOURCE, "-O2");
  const spirv_module module = read_spirv();
  cl_program program = clCreateProgramWithIL(context, module.words, module.size, &error);
  assert_works(error);
  return program;
}

static cl_program program_with_constant(void) {
  return program_from("__attribute__((overloadable)) int __spirv_SpecConstant(int, int);\n"
                      "kernel void k(global int *out) { *out = __spirv_SpecConstant(3, 10); }\n");
}

/* Runs `k` on three work-items in groups of `group`, if that is not zero. Returns what it stored,
 * or else the error. */
static cl_int result_of(cl_program program, size_t group) {
  cl_kernel kernel = make_kernel(program, "k");
  cl_mem out = make_buffer(sizeof(cl_int), NULL);
  assert_works(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
  cl_int result = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){3},
                                         group != 0 ? &group : NULL, 0, NULL, NULL);
  if (result == CL_SUCCESS) {
    read_buffer(out, sizeof result, &result);
  }
  assert_works(clReleaseMemObject(out));
  assert_works(clReleaseKernel(kernel));
  return result;
}

static void the_device_lists_what_it_runs(void **state) {
  (void)state;
  assert_works(clReleaseProgram(program_with_constant()));
  assert_has(TEXT(clGetDeviceInfo, device, CL_DEVICE_IL_VERSION), "SPIR-V_1.0 SPIR-V_1.1");
  assert_has(TEXT(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS), "cl_khr_il_program");
  cl_name_version versions[8];
  size_t size = 0;
  assert_works(
      clGetDeviceInfo(device, CL_DEVICE_ILS_WITH_VERSION, sizeof versions, versions, &size));
  assert_int_equal(size, 6 * sizeof *versions);
  assert_int_equal(versions[5].version, CL_MAKE_VERSION(1, 5, 0));
  const char *names[64];
  assert_works(clGetDeviceInfo(device, INSTRUCTION_SETS_QUERY, sizeof names, names, NULL));
  assert_string_equal(names[0], "OpenCL.std");
  assert_works(clGetDeviceInfo(device, EXTENSIONS_QUERY, sizeof names, names, &size));
  assert_has(names[size / sizeof *names - 1], "SPV_");
  cl_uint capabilities[128];
  assert_works(
      clGetDeviceInfo(device, CAPABILITIES_QUERY, sizeof capabilities, capabilities, NULL));
  assert_int_equal(capabilities[0], 4);
  assert_non_null(clGetExtensionFunctionAddressForPlatform(platform, "clCreateProgramWithILKHR"));
}

static int say_what_is_listed(void) {
  start_opencl(NULL);
  puts(TEXT(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS));
  printf("versions: [%s]\n", TEXT(clGetDeviceInfo, device, CL_DEVICE_IL_VERSION));
  assert_refused(clCreateProgramWithIL(context, "IL", 2, &error), CL_INVALID_OPERATION);
  return stop_opencl(NULL);
}

static char *own_path;

static void without_the_translator_it_lists_none(void **state) {
  (void)state;
  const char *listed = assert_quiet(RUN("env", "CPUDEV_SPIRV_TRANSLATOR=/no/such", own_path, "-"));
  assert_has(listed, "versions: []");
  assert_lacks(listed, "cl_khr_il_program");
  assert_lacks(listed, "spirv");
}

static void constants_apply_to_the_builds_that_follow(void **state) {
  (void)state;
  cl_program program = program_with_constant();
  assert_gives(clSetProgramSpecializationConstant(program, 4, 4, &(cl_int){1}), CL_INVALID_SPEC_ID);
  assert_gives(clSetProgramSpecializationConstant(program, 3, 1, "1"), CL_INVALID_VALUE);
  assert_gives(clSetProgramSpecializationConstant(program, 3, 4, NULL), CL_INVALID_VALUE);
  assert_works(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
  assert_works(clSetProgramSpecializationConstant(program, 3, 4, &(cl_int){77}));
  assert_int_equal(result_of(program, 1), 10);
  assert_works(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
  assert_int_equal(result_of(program, 1), 77);

  const spirv_module module = read_spirv();
  size_t size = 0;
  assert_works(clGetProgramInfo(program, CL_PROGRAM_IL, sizeof text_answer, text_answer, &size));
  assert_int_equal(size, module.size);
  assert_memory_equal(text_answer, module.words, size);
  assert_string_equal(TEXT(clGetProgramInfo, program, CL_PROGRAM_SOURCE), "");
  assert_works(clReleaseProgram(program));

  program = make_program("kernel void k(void) {}");
  assert_gives(clSetProgramSpecializationConstant(program, 3, 4, &(cl_int){1}), CL_INVALID_PROGRAM);
  assert_works(clReleaseProgram(program));
}

static void groups_may_be_partial_unless_the_build_forbids_it(void **state) {
  (void)state;
  cl_program program = program_with_constant();
  assert_works(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
  assert_int_equal(result_of(program, 2), 10);
  assert_works(clBuildProgram(program, 0, NULL, "-cl-uniform-work-group-size", NULL, NULL));
  assert_gives(result_of(program, 2), CL_INVALID_WORK_GROUP_SIZE);
  assert_works(clReleaseProgram(program));
}

static void a_module_may_require_a_number_of_sub_groups(void **state) {
  (void)state;
  enum { EXECUTION_MODE = 4 << 16 | 16, SUBGROUP_SIZE = 35, SUBGROUPS_PER_WORKGROUP = 36 };
  write_text(SOURCE, "kernel __attribute__((intel_reqd_sub_group_size(3)))\n"
                     "void k(global int *out) { *out = get_enqueued_local_size(0); }\n");
  make_spirv(SOURCE, "-O2");
  /* OpenCL C has no word for it, so the mode that it has becomes this one. */
  const spirv_module module = read_spirv();
  for (size_t i = 0; i + 2 < module.size / 4; ++i) {
    if (module.words[i] == EXECUTION_MODE && module.words[i + 2] == SUBGROUP_SIZE) {
      module.words[i + 2] = SUBGROUPS_PER_WORKGROUP;
    }
  }
  cl_program program = clCreateProgramWithIL(context, module.words, module.size, &error);
  assert_works(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
  cl_kernel kernel = make_kernel(program, "k");
  assert_int_equal(INFO(size_t, clGetKernelSubGroupInfo, kernel, device,
                        CL_KERNEL_COMPILE_NUM_SUB_GROUPS, 0, NULL),
                   3);
  assert_int_equal(result_of(program, 48), 48);
  assert_int_equal(result_of(program, 33), 33);
  assert_int_equal(result_of(program, 0), 48);
  assert_gives(result_of(program, 32), CL_INVALID_WORK_GROUP_SIZE);
  assert_gives(result_of(program, 49), CL_INVALID_WORK_GROUP_SIZE);
  assert_works(clReleaseKernel(kernel));
  assert_works(clReleaseProgram(program));
}

static void modules_are_compiled_linked_and_stored(void **state) {
  (void)state;
  cl_program parts[] = {program_from("int f(int); kernel void k(global int *out) { *out = f(4); }"),
                        program_from("int f(int x) { return x * x; }")};
  assert_gives(clBuildProgram(parts[0], 0, NULL, NULL, NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
  assert_has(TEXT(clGetProgramBuildInfo, parts[0], device, CL_PROGRAM_BUILD_LOG), "'f' is used");
  for (size_t i = 0; i < COUNT_OF(parts); ++i) {
    assert_works(clCompileProgram(parts[i], 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
  }
  cl_program linked = clLinkProgram(context, 0, NULL, NULL, 2, parts, NULL, NULL, &error);
  assert_works(error);
  const size_t size = INFO(size_t, clGetProgramInfo, linked, CL_PROGRAM_BINARY_SIZES);
  unsigned char *binary = malloc(size);
  assert_works(clGetProgramInfo(linked, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
  cl_program loaded = clCreateProgramWithBinary(context, 1, &device, &size,
                                                (const unsigned char **)&binary, NULL, &error);
  free(binary);
  assert_works(clBuildProgram(loaded, 0, NULL, NULL, NULL, NULL));
  assert_int_equal(result_of(loaded, 2), 16);
  const cl_program all[] = {parts[0], parts[1], linked, loaded};
  for (size_t i = 0; i < COUNT_OF(all); ++i) {
    assert_works(clReleaseProgram(all[i]));
  }
}

static void a_bad_module_makes_no_program(void **state) {
  (void)state;
  assert_works(clReleaseProgram(program_with_constant()));
  const spirv_module module = read_spirv();
  assert_refused(clCreateProgramWithIL(context, module.words, module.size - 4, &error),
                 CL_INVALID_VALUE);
  assert_refused(clCreateProgramWithIL(context, module.words, 0, &error), CL_INVALID_VALUE);
  assert_refused(clCreateProgramWithIL(context, NULL, 4, &error), CL_INVALID_VALUE);
  module.words[1] = 0x10600;
  assert_refused(clCreateProgramWithIL(context, module.words, module.size, &error),
                 CL_INVALID_VALUE);
}

static int start(void **state) { return enter_scratch_folder(state) || start_opencl(state); }
static int stop(void **state) { return stop_opencl(state) || leave_scratch_folder(state); }

int main(int count, char **words) {
  if (count > 1) {
    return say_what_is_listed();
  }
  own_path = realpath(words[0], NULL);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_device_lists_what_it_runs),
      cmocka_unit_test(without_the_translator_it_lists_none),
      cmocka_unit_test(constants_apply_to_the_builds_that_follow),
      cmocka_unit_test(groups_may_be_partial_unless_the_build_forbids_it),
      cmocka_unit_test(a_module_may_require_a_number_of_sub_groups),
      cmocka_unit_test(modules_are_compiled_linked_and_stored),
      cmocka_unit_test(a_bad_module_makes_no_program),
  };
  return cmocka_run_group_tests(tests, start, stop);
}
