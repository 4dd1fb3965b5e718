/* Building, linking and storing programs. */
#include "support.h"

#include <stdio.h>
#include <xxhash.h>

static const char answer_source[] = "kernel void answer(global int *out) { *out = VALUE; }";

static int run_answer(cl_program program, cl_command_queue on) {
  int value = 0;
  cl_kernel kernel = make_kernel(program, "answer");
  assert_works(clSetKernelArgSVMPointer(kernel, 0, &value));
  assert_works(clEnqueueTask(on, kernel, 0, NULL, NULL));
  assert_works(clReleaseKernel(kernel));
  assert_works(clFinish(on));
  return value;
}

static cl_int build(cl_program program, const char *options) {
  return clBuildProgram(program, 0, NULL, options, NULL, NULL);
}

static cl_int compile(cl_program program, const char *options) {
  return clCompileProgram(program, 0, NULL, options, 0, NULL, NULL, NULL, NULL);
}

static cl_program link_programs(const char *options, cl_uint count, const cl_program *inputs) {
  return clLinkProgram(context, 0, NULL, options, count, inputs, NULL, NULL, &error);
}

static cl_build_status build_status(cl_program program) {
  return INFO(cl_build_status, clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_STATUS);
}

static cl_program_binary_type binary_type(cl_program program) {
  return INFO(cl_program_binary_type, clGetProgramBuildInfo, program, device,
              CL_PROGRAM_BINARY_TYPE);
}

static void assert_log_has(cl_program program, const char *text) {
  assert_non_null(strstr(TEXT(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG), text));
}

/* The caller frees it. */
static unsigned char *store(cl_program program, size_t *size) {
  *size = INFO(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
  unsigned char *binary = test_malloc(*size);
  assert_works(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
  return binary;
}

static cl_program restore(const unsigned char *binary, size_t size) {
  cl_int status = 1;
  cl_program program =
      clCreateProgramWithBinary(context, 1, &device, &size, &binary, &status, &error);
  assert_gives(status, error);
  return program;
}

static cl_program through_storage(cl_program program) {
  size_t size = 0;
  unsigned char *binary = store(program, &size);
  assert_works(clReleaseProgram(program));
  program = restore(binary, size);
  assert_works(error);
  test_free(binary);
  return program;
}

static void each_string_ends_at_its_length_or_its_nul(void **state) {
  (void)state;
  const char *strings[] = {"ab\0XX", "cdXX", "ef"};
  const size_t lengths[] = {5, 2, 0};
  cl_program program = clCreateProgramWithSource(context, 3, strings, lengths, NULL);
  assert_string_equal(TEXT(clGetProgramInfo, program, CL_PROGRAM_SOURCE), "abcdef");
  assert_works(clReleaseProgram(program));
}

static void CL_CALLBACK keep_build_status(cl_program program, void *kept) {
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_STATUS, sizeof(cl_build_status), kept,
                        NULL);
}

static void a_program_is_rebuilt_after_a_failure_but_not_under_its_kernels(void **state) {
  (void)state;
  cl_program program = make_program(answer_source);
  assert_gives(build_status(program), CL_BUILD_NONE);
  assert_refused(clCreateKernel(program, "answer", &error), CL_INVALID_PROGRAM_EXECUTABLE);
  assert_gives(build(program, "-no-such-option"), CL_INVALID_BUILD_OPTIONS);
  assert_log_has(program, "-no-such-option");
  cl_build_status heard = CL_BUILD_NONE;
  assert_gives(clBuildProgram(program, 0, NULL, NULL, keep_build_status, &heard),
               CL_BUILD_PROGRAM_FAILURE);
  assert_gives(heard, CL_BUILD_ERROR);
  assert_log_has(program, "VALUE");

  assert_works(build(program, "-D VALUE=7"));
  assert_gives(build_status(program), CL_BUILD_SUCCESS);
  assert_string_equal(TEXT(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_OPTIONS),
                      "-D VALUE=7");
  assert_string_equal(TEXT(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), "answer");
  assert_refused(clCreateKernel(program, "question", &error), CL_INVALID_KERNEL_NAME);
  assert_int_equal(run_answer(program, queue), 7);
  cl_kernel kernel = make_kernel(program, "answer");
  assert_gives(build(program, "-D VALUE=8"), CL_INVALID_OPERATION);
  assert_works(clReleaseKernel(kernel));
  assert_works(build(program, "-D VALUE=8"));
  assert_int_equal(run_answer(program, queue), 8);
  assert_works(clReleaseProgram(program));
}

static void objects_and_libraries_link_after_being_stored(void **state) {
  (void)state;
  cl_program header = make_program("int twice(int);");
  const char *name = "sub/twice.h";
  cl_program caller = make_program("#include <sub/twice.h>\n"
                                   "kernel void answer(global int *out) { *out = twice(21); }");
  cl_program callee = make_program("int twice(int x) { return 2 * x; }");
  assert_gives(compile(caller, NULL), CL_COMPILE_PROGRAM_FAILURE);
  assert_gives(compile(caller, "-create-library"), CL_INVALID_COMPILER_OPTIONS);
  assert_works(clCompileProgram(caller, 0, NULL, NULL, 1, &header, &name, NULL, NULL));
  assert_refused(link_programs(NULL, 2, (cl_program[]){caller, callee}), CL_INVALID_OPERATION);
  assert_refused(link_programs("-no-such-option", 1, &caller), CL_INVALID_LINKER_OPTIONS);
  cl_program unresolved = link_programs(NULL, 1, &caller);
  assert_gives(error, CL_LINK_PROGRAM_FAILURE);
  assert_log_has(unresolved, "twice");

  assert_works(compile(callee, NULL));
  cl_program parts[] = {through_storage(caller),
                        through_storage(link_programs("-create-library", 1, &callee))};
  assert_int_equal(binary_type(parts[0]), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
  assert_int_equal(binary_type(parts[1]), CL_PROGRAM_BINARY_TYPE_LIBRARY);
  cl_program linked = link_programs(NULL, 2, parts);
  assert_works(error);
  assert_int_equal(run_answer(linked, queue), 42);
  assert_works(build(linked, NULL));
  assert_int_equal(run_answer(linked, queue), 42);
  assert_gives(build(unresolved, NULL), CL_INVALID_OPERATION);

  const cl_program all[] = {header, callee, unresolved, parts[0], parts[1], linked};
  for (size_t i = 0; i < COUNT_OF(all); ++i) {
    assert_works(clReleaseProgram(all[i]));
  }
}

/* Its answer is 1 where subnormals are flushed. */
static const char flush_source[] = "kernel void answer(global int *out) {"
                                   "  *out = as_int(as_float(*out + 8) * 0.5f) == 0; }";

static int answer_and_release(cl_program program) {
  const int answer = run_answer(program, queue);
  assert_works(clReleaseProgram(program));
  return answer;
}

static void an_option_inside_a_value_is_only_text(void **state) {
  (void)state;
  cl_program program = make_program(flush_source);
  assert_works(
      build(program, "-D A=\"no -cl-fast-relaxed-math -create-library\" -I -cl-denorms-are-zero"));
  assert_int_equal(run_answer(program, queue), 0);
  assert_works(build(program, "-cl-denorms-are-zero"));
  program = through_storage(program);
  assert_works(build(program, "-I -enable-link-options"));
  assert_int_equal(answer_and_release(program), 1);
}

static cl_program link_and_release(const char *options, cl_program input) {
  cl_program linked = link_programs(options, 1, &input);
  assert_works(error);
  assert_works(clReleaseProgram(input));
  return through_storage(linked);
}

static void link_options_change_only_libraries_that_allow_it(void **state) {
  (void)state;
  static const struct {
    const char *compile;
    const char *links[3];
    int flushes;
  } cases[] = {
      {"", {"-cl-denorms-are-zero"}, 1},
      {"", {"-I -create-library"}, 0},
      {"", {"-create-library", "-cl-fast-relaxed-math"}, 0},
      {"", {"-create-library -cl-denorms-are-zero", ""}, 0},
      {"", {"-create-library -enable-link-options", ""}, 0},
      {"", {"-create-library -enable-link-options", "-cl-denorms-are-zero"}, 1},
      {"", {"-create-library", "-create-library -enable-link-options", "-cl-denorms-are-zero"}, 0},
      {"-cl-denorms-are-zero", {"-create-library", ""}, 1}};
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    cl_program program = make_program(flush_source);
    assert_works(compile(program, cases[i].compile));
    for (size_t step = 0; step < COUNT_OF(cases[i].links) && cases[i].links[step] != NULL; ++step) {
      program = link_and_release(cases[i].links[step], program);
    }
    assert_int_equal(answer_and_release(program), cases[i].flushes);
  }
}

static void an_executable_is_stored_and_any_damage_is_found(void **state) {
  (void)state;
  cl_program program = make_program(answer_source);
  assert_works(build(program, "-D VALUE=7"));
  program = through_storage(program);
  assert_works(build(program, NULL));
  assert_int_equal(run_answer(program, queue), 7);

  size_t size = 0;
  unsigned char *binary = store(program, &size);
  uint64_t seed = 4;
  for (size_t round = 0; round < 500; ++round) {
    const size_t bit = round < 128 ? round : next_random(&seed) % (size * 8);
    binary[bit / 8] ^= 1 << bit % 8;
    assert_refused(restore(binary, size), CL_INVALID_BINARY);
    binary[bit / 8] ^= 1 << bit % 8;
    assert_refused(restore(binary, round < 32 ? round + 1 : 1 + next_random(&seed) % (size - 1)),
                   CL_INVALID_BINARY);
  }
  assert_refused(restore(binary, 0), CL_INVALID_VALUE);

  /* Sound, but for another architecture: the ELF header follows the driver's 16 bytes. */
  const size_t machine = 16 + 18, summed = size - sizeof(XXH64_hash_t);
  for (int is_foreign = 0; is_foreign < 2; ++is_foreign) {
    binary[machine] ^= is_foreign ? 62 ^ 183 : 0;
    const XXH64_hash_t sum = XXH3_64bits(binary, summed);
    memcpy(binary + summed, &sum, sizeof sum);
    cl_program restored = restore(binary, size);
    assert_gives(error, is_foreign ? CL_INVALID_BINARY : CL_SUCCESS);
    if (restored != NULL) {
      assert_works(clReleaseProgram(restored));
    }
  }
  test_free(binary);
  assert_works(clReleaseProgram(program));
}

static void the_compiler_defines_each_feature_that_the_device_reports(void **state) {
  (void)state;
  const char *of_the_api =
      "cl_khr_icd cl_khr_create_command_queue cl_intel_unified_shared_memory "
      "cl_khr_il_program cl_khr_spirv_queries cl_khr_spirv_extended_debug_info "
      "cl_khr_spirv_linkonce_odr cl_khr_spirv_no_integer_wrap_decoration "
      "cl_khr_expect_assume cl_intel_devicelib_assert "
      "cl_khr_command_buffer cl_khr_command_buffer_mutable_dispatch";
  char source[8192] = "";
  const cl_device_info lists[] = {CL_DEVICE_OPENCL_C_FEATURES, CL_DEVICE_EXTENSIONS_WITH_VERSION};
  for (size_t list = 0; list < COUNT_OF(lists); ++list) {
    cl_name_version features[64];
    size_t size = 0;
    assert_works(clGetDeviceInfo(device, lists[list], sizeof features, features, &size));
    for (size_t i = 0; i < size / sizeof features[0]; ++i) {
      if (strstr(of_the_api, features[i].name) == NULL) {
        sprintf(source + strlen(source), "#ifndef %s\n#error\n#endif\n", features[i].name);
      }
    }
  }
  cl_program program = make_program(source);
  assert_works(build(program, "-cl-std=CL3.0"));
  assert_int_equal(INFO(size_t, clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS), 0);
  assert_works(clReleaseProgram(program));
}

static void each_build_starts_its_variables_afresh(void **state) {
  (void)state;
  assert_true(INFO(cl_bool, clGetDeviceInfo, device, CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT));
  assert_true(INFO(size_t, clGetDeviceInfo, device, CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE) >= 1 << 16);
  cl_program program = make_program("int calls[5] = {40}; int next(int *p) { return ++*p; }"
                                    "kernel void answer(global int *out) { *out = next(calls); }");
  for (int round = 0; round < 4; ++round) {
    program = round == 2 ? through_storage(program) : program;
    assert_works(build(program, "-cl-std=CL2.0"));
    assert_int_equal(run_answer(program, queue), 41);
    assert_int_equal(run_answer(program, queue), 42);
  }
  assert_int_equal(INFO(size_t, clGetProgramBuildInfo, program, device,
                        CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE),
                   5 * sizeof(int));
  assert_false(INFO(cl_bool, clGetProgramInfo, program, CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT));
  assert_works(clReleaseProgram(program));

  program = make_program("struct Sum { int value; Sum(int x) : value(x + 2) {} } sum(40);"
                         "kernel void answer(global int *out) { *out = sum.value; }");
  assert_works(build(program, "-cl-std=CLC++"));
  assert_true(INFO(cl_bool, clGetProgramInfo, program, CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT));
  assert_int_equal(run_answer(program, queue), 42);
  assert_works(clReleaseProgram(program));
}

static void each_device_runs_its_own_build(void **state) {
  (void)state;
  const cl_device_partition_property counts[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 1, 0, 0};
  cl_device_id parts[2];
  if (clCreateSubDevices(device, counts, 2, parts, NULL) != CL_SUCCESS) {
    skip();
  }
  cl_context pair = clCreateContext(NULL, 2, parts, NULL, NULL, NULL);
  const char *source = answer_source;
  cl_program program = clCreateProgramWithSource(pair, 1, &source, NULL, NULL);
  assert_gives(clBuildProgram(program, 1, &device, NULL, NULL, NULL), CL_INVALID_DEVICE);
  assert_works(clBuildProgram(program, 1, &parts[0], "-D VALUE=7", NULL, NULL));
  assert_works(clBuildProgram(program, 1, &parts[1], "-D VALUE=8", NULL, NULL));
  for (int i = 0; i < 2; ++i) {
    cl_command_queue own = clCreateCommandQueue(pair, parts[i], 0, NULL);
    assert_int_equal(run_answer(program, own), 7 + i);
    assert_works(clReleaseCommandQueue(own));
    assert_works(clReleaseDevice(parts[i]));
  }
  assert_works(clReleaseProgram(program));
  assert_works(clReleaseContext(pair));
}

static void a_sub_device_falls_back_on_its_parents_build(void **state) {
  (void)state;
  const cl_device_partition_property counts[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 0, 0};
  cl_device_id part;
  if (clCreateSubDevices(device, counts, 1, &part, NULL) != CL_SUCCESS) {
    skip();
  }
  cl_context family = clCreateContext(NULL, 2, (cl_device_id[]){part, device}, NULL, NULL, NULL);
  cl_command_queue own = clCreateCommandQueue(family, part, 0, NULL);
  const char *source = answer_source;
  cl_program program = clCreateProgramWithSource(family, 1, &source, NULL, NULL);
  assert_gives(INFO(cl_int, clGetProgramBuildInfo, program, part, CL_PROGRAM_BUILD_STATUS),
               CL_BUILD_NONE);
  assert_works(clBuildProgram(program, 1, &device, "-D VALUE=7", NULL, NULL));
  assert_gives(INFO(cl_int, clGetProgramBuildInfo, program, part, CL_PROGRAM_BUILD_STATUS),
               CL_BUILD_SUCCESS);
  assert_int_equal(run_answer(program, own), 7);
  assert_works(clBuildProgram(program, 1, &part, "-D VALUE=8", NULL, NULL));
  assert_string_equal(TEXT(clGetProgramBuildInfo, program, part, CL_PROGRAM_BUILD_OPTIONS),
                      "-D VALUE=8");
  assert_int_equal(run_answer(program, own), 8);
  assert_works(clReleaseProgram(program));
  assert_works(clReleaseCommandQueue(own));
  assert_works(clReleaseContext(family));
  assert_works(clReleaseDevice(part));
}

static void devices_with_one_binary_share_its_variables(void **state) {
  (void)state;
  const cl_device_partition_property counts[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 1, 0, 0};
  cl_device_id parts[2];
  if (clCreateSubDevices(device, counts, 2, parts, NULL) != CL_SUCCESS) {
    skip();
  }
  cl_program program = make_program("int n; kernel void answer(global int *out) { *out = n++; }");
  assert_works(build(program, "-cl-std=CL2.0"));
  size_t size = 0;
  unsigned char *binary = store(program, &size);
  assert_works(clReleaseProgram(program));

  cl_context pair = clCreateContext(NULL, 2, parts, NULL, NULL, NULL);
  program = clCreateProgramWithBinary(pair, 2, parts, (size_t[]){size, size},
                                      (const unsigned char *[]){binary, binary}, NULL, NULL);
  test_free(binary);
  assert_works(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
  for (int i = 0; i < 2; ++i) {
    cl_command_queue own = clCreateCommandQueue(pair, parts[i], 0, NULL);
    assert_int_equal(run_answer(program, own), i);
    assert_works(clReleaseCommandQueue(own));
    assert_works(clReleaseDevice(parts[i]));
  }
  assert_works(clReleaseProgram(program));
  assert_works(clReleaseContext(pair));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_string_ends_at_its_length_or_its_nul),
      cmocka_unit_test(a_program_is_rebuilt_after_a_failure_but_not_under_its_kernels),
      cmocka_unit_test(objects_and_libraries_link_after_being_stored),
      cmocka_unit_test(an_option_inside_a_value_is_only_text),
      cmocka_unit_test(link_options_change_only_libraries_that_allow_it),
      cmocka_unit_test(an_executable_is_stored_and_any_damage_is_found),
      cmocka_unit_test(the_compiler_defines_each_feature_that_the_device_reports),
      cmocka_unit_test(each_build_starts_its_variables_afresh),
      cmocka_unit_test(each_device_runs_its_own_build),
      cmocka_unit_test(a_sub_device_falls_back_on_its_parents_build),
      cmocka_unit_test(devices_with_one_binary_share_its_variables),
  };
  return cmocka_run_group_tests(tests, start_opencl, stop_opencl);
}
