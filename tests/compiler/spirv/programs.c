/* Building SPIR-V: versions, parameters, specialization constants, linking and the cache. */
#include "compiler/builtins/support.h"

#include <stdlib.h>

static cpudev_program build_module(spirv_module module) {
  cpudev_program program;
  assert_ok(cpudev_program_build_spirv(the_device(), module.words, module.size, NULL, &program));
  return program;
}

static void every_version_runs_with_and_without_optimisation(void **state) {
  (void)state;
  write_text(SOURCE, "kernel void k(global int *out) {\n"
                     "  local int shared[8];\n"
                     "  shared[get_local_id(0)] = get_global_id(0);\n"
                     "  barrier(CLK_LOCAL_MEM_FENCE);\n"
                     "  out[get_global_id(0)] = shared[7 - get_local_id(0)];\n"
                     "}\n");
  for (uint32_t minor = 0; minor <= 5; ++minor) {
    make_spirv(SOURCE, minor % 2 == 0 ? "-O0" : "-O2");
    char option[32];
    snprintf(option, sizeof option, "--spirv-max-version=1.%u", minor);
    assert_quiet(RUN("llvm-spirv-19", "module.bc", option, "-o", MODULE));
    const spirv_module module = read_spirv();
    module.words[1] = 0x10000 | minor << 8;
    const cpudev_program program = build_module(module);
    int out[32];
    RUN_KERNEL(program, "k", 32, 8, out);
    for (int i = 0; i < 32; ++i) {
      assert_int_equal(out[i], i ^ 7);
    }
    assert_ok(cpudev_program_release(program));
  }
}

static uint32_t parameter_fact(cpudev_kernel kernel, uint32_t index, cpudev_parameter_info query) {
  uint32_t fact = UINT32_MAX;
  assert_ok(cpudev_kernel_get_parameter_info(kernel, index, query, sizeof fact, &fact, NULL));
  return fact;
}

static void parameters_need_no_names(void **state) {
  (void)state;
  write_text(SOURCE,
             "typedef struct { char small; double large; } Pair;\n"
             "kernel void k(global int *out, uchar n, Pair pair, float4 v, local int *l) {\n"
             "  *l = n + pair.small + pair.large + v.w;\n"
             "  *out = *l;\n"
             "}\n");
  make_spirv(SOURCE, "-O2");
  assert_quiet(CC(MODULE, "-o", "k.so"));
  const cpudev_kernel kernel = load_kernel("k.so", "k");
  char name[8];
  assert_ok(cpudev_kernel_get_parameter_info(kernel, 2, CPUDEV_PARAMETER_INFO_NAME, sizeof name,
                                             name, NULL));
  assert_string_equal(name, "arg2");
  assert_int_equal(parameter_fact(kernel, 1, CPUDEV_PARAMETER_INFO_SCALAR), CPUDEV_SCALAR_OTHER);
  assert_int_equal(parameter_fact(kernel, 3, CPUDEV_PARAMETER_INFO_SCALAR), CPUDEV_SCALAR_FLOAT32);
  assert_int_equal(parameter_fact(kernel, 3, CPUDEV_PARAMETER_INFO_LANES), 4);

  int result = 0, *out = &result;
  const uint8_t n = 200;
  const struct {
    int8_t small;
    double large;
  } pair = {-3, 40};
  const float v[4] = {0, 0, 0, 1000};
  const cpudev_argument arguments[] = {CPUDEV_ARGUMENT(out), CPUDEV_ARGUMENT(n),
                                       CPUDEV_ARGUMENT(pair), CPUDEV_ARGUMENT(v),
                                       CPUDEV_LOCAL_ARGUMENT(4)};
  const cpudev_launch launch = {.struct_size = sizeof launch,
                                .kernel = kernel,
                                .global_size = {1},
                                .arguments = arguments,
                                .argument_count = COUNT_OF(arguments)};
  assert_ok(cpudev_device_launch(the_device(), &launch));
  assert_int_equal(result, 1237);
  assert_ok(cpudev_kernel_release(kernel));
}

static void make_module_with_constants(void) {
  write_text(SOURCE, "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                     "#define OF(T) __attribute__((overloadable)) T __spirv_SpecConstant(int, T);\n"
                     "OF(bool) OF(char) OF(int) OF(long) OF(half) OF(float) OF(double)\n"
                     "kernel void k(global double *out) {\n"
                     "  out[0] = __spirv_SpecConstant(10, (bool)false);\n"
                     "  out[1] = __spirv_SpecConstant(11, (char)1);\n"
                     "  out[2] = __spirv_SpecConstant(12, 2);\n"
                     "  out[3] = __spirv_SpecConstant(13, 3L);\n"
                     "  out[4] = __spirv_SpecConstant(14, 4.0h);\n"
                     "  out[5] = __spirv_SpecConstant(15, 5.0f);\n"
                     "  out[6] = __spirv_SpecConstant(16, 6.0);\n"
                     "  out[7] = __spirv_SpecConstant(12, 7);\n"
                     "}\n");
  make_spirv(SOURCE, "-O0");
}

/* Releases the program. */
static void assert_constants(cpudev_program program, const double wanted[8]) {
  double found[8];
  RUN_KERNEL(program, "k", 1, 1, found);
  assert_memory_equal(found, wanted, sizeof found);
  assert_ok(cpudev_program_release(program));
}

static const double new_constants[8] = {1, -100, 70000, -5e9, 0.5, 0.25, 1e300, 70000};

#define SET(module, id, type, value)                                                               \
  cpudev_spirv_set_constant((module).words, (module).size, id, &(type){value}, sizeof(type))

static void constants_of_every_type_are_set_through_the_api(void **state) {
  (void)state;
  make_module_with_constants();
  const spirv_module module = read_spirv();
  assert_fails(SET(module, 9, int, 1), CPUDEV_ERROR_NOT_FOUND, "no specialization constant 9");
  assert_fails(SET(module, 13, int, 1), CPUDEV_ERROR_INVALID_SIZE, "has 8 bytes");
  assert_constants(build_module(module), (double[]){0, 1, 2, 3, 4, 5, 6, 7});
  assert_ok(SET(module, 10, uint8_t, 2));
  assert_ok(SET(module, 11, int8_t, -100));
  assert_ok(SET(module, 12, int32_t, 70000));
  assert_ok(SET(module, 13, int64_t, -5000000000));
  assert_ok(SET(module, 14, uint16_t, 0x3800));
  assert_ok(SET(module, 15, float, 0.25F));
  assert_ok(SET(module, 16, double, 1e300));
  assert_constants(build_module(module), new_constants);
}

static void and_on_the_command_line(void **state) {
  (void)state;
  make_module_with_constants();
  assert_quiet(CC(MODULE, "-o", "k.so", "--spec-constant", "10=True", "--spec-constant=11=-100",
                  "--spec-constant=12=0x11170", "--spec-constant=13=-5000000000",
                  "--spec-constant=14=.5", "--spec-constant=15=0.25", "--spec-constant=16=1e300"));
  cpudev_program program;
  assert_ok(cpudev_program_load_file(the_device(), "k.so", &program));
  assert_constants(program, new_constants);
  static const char *const refused[][2] = {{"10=2", "true or false"},
                                           {"11=256", "an integer of 8 bits"},
                                           {"11=-129", "an integer of 8 bits"},
                                           {"12=1.5", "an integer of 32 bits"},
                                           {"15=1e39", "a number of 32 bits"},
                                           {"16=x", "a number of 64 bits"},
                                           {"9=1", "no input has"},
                                           {"ten=1", "takes ID=VALUE"}};
  for (size_t i = 0; i < COUNT_OF(refused); ++i) {
    assert_logs(CC(MODULE, "-o", "k.so", "--spec-constant", refused[i][0]), 2, refused[i][1]);
  }
}

static void modules_link_with_each_other_and_with_sources(void **state) {
  (void)state;
  /* Both have a copy of the template, which is linkonce_odr. */
  static const char *const parts[][2] = {
      {"first.spv", "extern \"C\" int first(int x) { return twice(x) + 1; }"},
      {"second.spv", "extern \"C\" int first(int), third(int);\n"
                     "kernel void k(global int *out) { *out = third(twice(first(3))); }"}};
  for (size_t i = 0; i < COUNT_OF(parts); ++i) {
    FILE *source = create_source();
    fprintf(source,
            "template <class T> __attribute__((noinline)) T twice(T x) { return x + x; }\n%s",
            parts[i][1]);
    fclose(source);
    make_spirv(SOURCE, "-cl-std=CLC++2021");
    assert_int_equal(rename(MODULE, parts[i][0]), 0);
  }
  assert_quiet(CC("first.spv", "-c", "-o", "first.o"));
  assert_logs(CC("first.o", "second.spv", "-o", "k.so"), 1, "'third' is used in");
  assert_quiet(
      CC_TEXT("int third(int x) { return x + 100; }", "first.o", "second.spv", "-o", "k.so"));
  assert_int_equal(answer_of("k.so"), 114);
}

static bool comes_from_cache(spirv_module module) {
  const cpudev_build_input input = {NULL, module.words, module.size};
  const cpudev_build_desc desc = {.struct_size = sizeof desc,
                                  .kind = CPUDEV_BUILD_ON_DEMAND,
                                  .objects = &input,
                                  .object_count = 1};
  cpudev_build build;
  assert_ok(cpudev_build_create(the_device(), &desc, &build));
  cpudev_bool is_cached = 2;
  assert_ok(cpudev_build_get_info(build, CPUDEV_BUILD_INFO_IS_CACHED, sizeof is_cached, &is_cached,
                                  NULL));
  assert_ok(cpudev_build_release(build));
  return is_cached;
}

static void the_cache_tells_constants_apart(void **state) {
  (void)state;
  make_module_with_constants();
  const spirv_module module = read_spirv();
  assert_false(comes_from_cache(module));
  assert_true(comes_from_cache(module));
  assert_ok(SET(module, 12, int32_t, 1));
  assert_false(comes_from_cache(module));
}

static void the_host_finds_a_variable_by_its_decoration(void **state) {
  (void)state;
  write_text("variable.ll", "@own = internal addrspace(1) constant i32 5, !spirv.Decorations !0\n"
                            "define spir_kernel void @k(ptr addrspace(1) %out) {\n"
                            "  %value = load volatile i32, ptr addrspace(1) @own\n"
                            "  store i32 %value, ptr addrspace(1) %out\n"
                            "  ret void\n"
                            "}\n"
                            "!0 = !{!1}\n"
                            "!1 = !{i32 6147, i32 2, !\"for host\"}\n");
  make_spirv("variable.ll", "-O0");
  const cpudev_program program = build_module(read_spirv());
  void *address = NULL;
  size_t size = 0;
  assert_ok(cpudev_program_get_variable(program, "for host", &address, &size));
  assert_int_equal(size, sizeof(int));
  *(int *)address += 1;
  int out = 0;
  RUN_KERNEL(program, "k", 1, 1, &out);
  assert_int_equal(out, 6);
  assert_ok(cpudev_program_release(program));
}

static int enter_with_own_cache(void **state) {
  return enter_scratch_folder(state) || setenv("CPUDEV_CACHE_DIR", "cache", 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_version_runs_with_and_without_optimisation),
      cmocka_unit_test(parameters_need_no_names),
      cmocka_unit_test(constants_of_every_type_are_set_through_the_api),
      cmocka_unit_test(and_on_the_command_line),
      cmocka_unit_test(modules_link_with_each_other_and_with_sources),
      cmocka_unit_test(the_cache_tells_constants_apart),
      cmocka_unit_test(the_host_finds_a_variable_by_its_decoration),
  };
  return cmocka_run_group_tests(tests, enter_with_own_cache, leave_scratch_folder);
}
