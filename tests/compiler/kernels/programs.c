/* What a program may be made of, and what the host is told about its kernels. */
#include "compiler/kernels/support.h"

#include <stdio.h>

static const char *parameter_text(cpudev_kernel kernel, uint32_t index,
                                  cpudev_parameter_info query) {
  static char text[64];
  assert_ok(cpudev_kernel_get_parameter_info(kernel, index, query, sizeof text, text, NULL));
  return text;
}

static void parameters_are_described(void **state) {
  (void)state;
  assert_quiet(CC_TEXT("typedef float real; typedef struct { char c; long l; } pair;\n"
                       "kernel void k(char a, unsigned short b, real c, int3 d, pair e,\n"
                       "  global const float4 *restrict f, constant ulong *g,\n"
                       "  local volatile uchar *h, global half *i, global void *j, double16 l) {}",
                       "-o", "k.so"));
  enum { VALUE = CPUDEV_PARAMETER_VALUE, POINTER = CPUDEV_PARAMETER_POINTER };
  enum { CONST = CPUDEV_QUALIFIER_CONST };
  static const struct {
    const char *name;
    const char *type_name;
    /* From CPUDEV_PARAMETER_INFO_KIND on: kind, offset, size, scalar, lanes, space, qualifiers. */
    uint32_t numbers[7];
  } expected[] = {
      {"a", "char", {VALUE, 0, 1, CPUDEV_SCALAR_INT8, 1}},
      {"b", "ushort", {VALUE, 2, 2, CPUDEV_SCALAR_UINT16, 1}},
      {"c", "real", {VALUE, 4, 4, CPUDEV_SCALAR_FLOAT32, 1}},
      {"d", "int3", {VALUE, 16, 16, CPUDEV_SCALAR_INT32, 3}},
      {"e", "pair", {VALUE, 32, 16, CPUDEV_SCALAR_OTHER, 1}},
      {"f",
       "float4*",
       {POINTER, 48, 8, CPUDEV_SCALAR_FLOAT32, 4, CPUDEV_SPACE_GLOBAL,
        CONST | CPUDEV_QUALIFIER_RESTRICT}},
      {"g", "ulong*", {POINTER, 56, 8, CPUDEV_SCALAR_UINT64, 1, CPUDEV_SPACE_CONSTANT, CONST}},
      {"h",
       "uchar*",
       {CPUDEV_PARAMETER_LOCAL, 64, 8, CPUDEV_SCALAR_UINT8, 1, CPUDEV_SPACE_LOCAL,
        CPUDEV_QUALIFIER_VOLATILE}},
      {"i", "half*", {POINTER, 72, 8, CPUDEV_SCALAR_FLOAT16, 1, CPUDEV_SPACE_GLOBAL}},
      {"j", "void*", {POINTER, 80, 8, CPUDEV_SCALAR_OTHER, 1, CPUDEV_SPACE_GLOBAL}},
      {"l", "double16", {VALUE, 128, 128, CPUDEV_SCALAR_FLOAT64, 16}},
  };
  const cpudev_kernel kernel = load_kernel("k.so", "k");
  for (uint32_t i = 0; i < COUNT_OF(expected); ++i) {
    assert_string_equal(parameter_text(kernel, i, CPUDEV_PARAMETER_INFO_NAME), expected[i].name);
    assert_string_equal(parameter_text(kernel, i, CPUDEV_PARAMETER_INFO_TYPE_NAME),
                        expected[i].type_name);
    for (uint32_t fact = 0; fact < COUNT_OF(expected[i].numbers); ++fact) {
      uint32_t number = 0;
      assert_ok(cpudev_kernel_get_parameter_info(kernel, i, CPUDEV_PARAMETER_INFO_KIND + fact,
                                                 sizeof number, &number, NULL));
      assert_int_equal(number, expected[i].numbers[fact]);
    }
  }
  assert_ok(cpudev_kernel_release(kernel));
}

static void element_sizes_are_reported(void **state) {
  (void)state;
  assert_quiet(CC_TEXT("typedef struct { float3 v; } body; struct opaque; struct later;\n"
                       "typedef struct __attribute__((packed)) { char c; int i; } tight;\n"
                       "kernel void k(global body *a, constant tight *b, local body *c, body d,\n"
                       "  global body (*e)[3], global float (*f)[5], global float3 *g,\n"
                       "  global short *h, global void *i, global struct opaque *j,\n"
                       "  global struct later *l) {}\n"
                       "struct later { long x[3]; };",
                       "-c", "-o", "k.o"));
  assert_quiet(CC("k.o", "-o", "k.so"));
  static const uint64_t expected[] = {16, 5, 16, 0, 16, 20, 16, 2, 0, 0, 24};
  const cpudev_kernel kernel = load_kernel("k.so", "k");
  for (uint32_t i = 0; i < COUNT_OF(expected); ++i) {
    uint64_t size = UINT64_MAX;
    assert_ok(cpudev_kernel_get_parameter_info(kernel, i, CPUDEV_PARAMETER_INFO_ELEMENT_SIZE,
                                               sizeof size, &size, NULL));
    assert_int_equal(size, expected[i]);
  }
  assert_ok(cpudev_kernel_release(kernel));
}

static void attributes_are_reported(void **state) {
  (void)state;
  assert_quiet(CC_TEXT("__attribute__((reqd_work_group_size(8, 2, 1), vec_type_hint(uint4),\n"
                       "  work_group_size_hint(4, 1, 1))) kernel void k(void) {}",
                       "-o", "k.so"));
  const cpudev_kernel kernel = load_kernel("k.so", "k");
  char text[128];
  uint64_t size[3];
  assert_ok(cpudev_kernel_get_info(kernel, CPUDEV_KERNEL_INFO_ATTRIBUTES, sizeof text, text, NULL));
  assert_string_equal(
      text, "reqd_work_group_size(8,2,1) work_group_size_hint(4,1,1) vec_type_hint(uint4)");
  assert_ok(cpudev_kernel_get_info(kernel, CPUDEV_KERNEL_INFO_REQUIRED_GROUP_SIZE, sizeof size,
                                   size, NULL));
  assert_memory_equal(size, ((uint64_t[]){8, 2, 1}), sizeof size);
  assert_ok(cpudev_kernel_release(kernel));
}

static void local_arguments_lie_apart_from_local_variables(void **state) {
  (void)state;
  assert_quiet(CC_TEXT("kernel void k(global int *out, local int *a, local int *b) {\n"
                       "  local int c[8]; const int i = get_local_id(0);\n"
                       "  a[i] = i; b[i] = 10 * i; c[i] = 100 * i;\n"
                       "  barrier(CLK_LOCAL_MEM_FENCE);\n"
                       "  out[get_global_id(0)] = a[7 - i] + b[7 - i] + c[7 - i];\n}",
                       "-o", "k.so"));
  int results[64];
  int *out = results;
  const cpudev_argument arguments[] = {CPUDEV_ARGUMENT(out), CPUDEV_LOCAL_ARGUMENT(32),
                                       CPUDEV_LOCAL_ARGUMENT(32)};
  const cpudev_launch launch = {.struct_size = sizeof launch,
                                .kernel = load_kernel("k.so", "k"),
                                .global_size = {64},
                                .local_size = {8},
                                .arguments = arguments,
                                .argument_count = COUNT_OF(arguments)};
  assert_ok(cpudev_device_launch(the_device(), &launch));
  for (int i = 0; i < 64; ++i) {
    assert_int_equal(results[i], 111 * (7 - i % 8));
  }
  assert_ok(cpudev_kernel_release(launch.kernel));
}

static void a_sampler_may_be_declared(void **state) {
  (void)state;
  const char *source = "typedef sampler_t how; void f(how s) {} kernel void k(how s) { f(s); }";
  assert_quiet(CC_TEXT(source, "-o", "k.so", "-cl-opt-disable"));
  assert_quiet(CC_TEXT(source, "-o", "k.so"));
  const cpudev_kernel kernel = load_kernel("k.so", "k");
  assert_string_equal(parameter_text(kernel, 0, CPUDEV_PARAMETER_INFO_TYPE_NAME), "sampler_t");
  assert_ok(cpudev_kernel_release(kernel));
}

static void a_program_may_have_no_kernels(void **state) {
  (void)state;
  assert_logs(CC_TEXT("", "-o", "empty.so"), 0, "has no kernel");
  cpudev_program program;
  uint32_t count = 1;
  assert_ok(cpudev_program_load_file(the_device(), "empty.so", &program));
  assert_ok(cpudev_program_get_info(program, CPUDEV_PROGRAM_INFO_NUM_KERNELS, sizeof count, &count,
                                    NULL));
  assert_int_equal(count, 0);
  assert_ok(cpudev_program_release(program));
}

static void macros_claim_what_works(void **state) {
  (void)state;
  const char *source = CC_TESTS_DIR "/macros.cl";
  assert_quiet(CC(source, "-c", "-o", "m.o", "-DVERSION=120"));
  assert_quiet(CC(source, "-c", "-o", "m.o", "-DVERSION=100", "-cl-std=CL1.0"));
  assert_quiet(CC(source, "-S", "-DVERSION=110", "-cl-std=CL1.1", "--target=x86-64-v2"));
  assert_quiet(CC(source, "-S", "-DVERSION=300", "-cl-std=CL3.0", "--target=x86-64-v3", "-DFUSES"));
  assert_quiet(CC(source, "-S", "-DVERSION=120", "--target=aarch64", "-DFUSES"));
}

static void what_cannot_run_is_refused(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"kernel void k(global half *h) { h[0] += h[1]; }", "cl_khr_fp16"},
      {"kernel void k(global int4 *v, global void *p) { *v = (int4)((global int *)p)[1]; }",
       "put the whole operand in parentheses"},
      {"kernel void k(global int4 *v) { int a[2] = {1, 2}; *v = (int4)(a)[1]; }",
       "put the whole operand in parentheses"},
      {"float sinf(float); kernel void k(global float *p) { *p = sinf(*p); }",
       "'sinf' is used in 'k' but is not defined"},
      {"__attribute__((overloadable)) int f(int); kernel void k(global int *p) { *p = f(*p); }",
       "f(int)"},
      {"typedef struct { char c[65537]; } big; kernel void k(big b) {}",
       "past the limit of 65536 bytes of arguments"},
      {"kernel void k(global int *p) { local int a[5 << 20]; a[p[0]] = 1; p[1] = a[p[2]]; }",
       "past the limit of 16777216 bytes of local memory"},
      {"__attribute__((reqd_work_group_size(128, 128, 1))) kernel void k(void) {}",
       "past the limit of 8192 work-items"},
      {"kernel void k(void) { __asm__(\"no_such_instruction\"); }", "error"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    assert_logs(CC_TEXT(cases[i][0], "-o", "never.so"), 1, cases[i][1]);
  }
  assert_logs(CC_TEXT("kernel void k(pipe int p) {}", "-S", "-cl-std=CL3.0"), 1, "pipes are not");
  assert_false(file_exists("never.so"));
}

static void objects_link_into_libraries_and_programs(void **state) {
  (void)state;
  write_text("main.cl", "extern constant int table[]; int twice(int); int third(void);\n"
                        "static int own(void) { return 1000; }\n"
                        "inline int shared(void) { return 10000; }\n"
                        "kernel void k(global int *out) {\n"
                        "  *out = own() + shared() + twice(table[1]) + third(); }");
  assert_quiet(CC_TEXT("constant int table[] = {1, 2};", "-c", "-o", "table.o"));
  assert_quiet(CC_TEXT("static int own(void) { return 2; }\n"
                       "inline int shared(void) { return 10000; }\n"
                       "int twice(int x) { return own() * x + shared(); }",
                       "-c", "-g", "-cl-std=CL3.0", "-o", "twice.o"));
  assert_quiet(CC("-create-library", "table.o", "twice.o", "-o", "library"));
  assert_quiet(CC_TEXT("int third(void) { return 300; }", "main.cl", "library", "-o", "k.so"));
  assert_int_equal(answer_of("k.so"), 21304);

  assert_logs(CC("main.cl", "library", "-S"), 1, "'third' is used in 'k' but is not defined");
  assert_logs(CC("library", "twice.o", "-S"), 1, "'twice' is defined in both library and twice.o");
  assert_logs(CC_TEXT("long third(int x) { return x; }", "main.cl", "library", "-S"), 1,
              "'k' calls 'third' with other types");
}

static void a_damaged_object_is_refused(void **state) {
  (void)state;
  const outcome run = CC_TEXT("kernel void k(void) {}", "-c", "-o", "-");
  static char object[1 << 14];
  const size_t size = run.out_size;
  assert_in_range(size, 100, sizeof object);
  memcpy(object, assert_quiet(run), size);
  write_bytes("short.o", object, size / 2);
  write_bytes("stub.o", object, 5);
  object[size / 2] ^= 1;
  write_bytes("flipped.o", object, size);
  assert_logs(CC("short.o", "-S"), 1, "short.o is damaged");
  assert_logs(CC("stub.o", "-S"), 1, "stub.o is damaged");
  assert_logs(CC("flipped.o", "-S"), 1, "flipped.o is damaged");
  assert_logs(CC(COMPILER, "-S"), 1, "is machine code");
}

/* The large initialiser becomes a call of the C library's memset. */
static void names_of_the_c_library_are_free(void **state) {
  (void)state;
  assert_quiet(CC_TEXT("kernel void memset(global int *out) { *out = -1; }\n"
                       "float floorf(float x) { return 40; }\n"
                       "kernel void k(global int *out) {\n"
                       "  int a[4096] = {0}; a[*out] = 1;\n"
                       "  *out = a[*out / 2] + a[*out + 9] + floorf(0) + floor(*out + 1.5f); }",
                       "-o", "k.so", "--target=native_cpu"));
  assert_int_equal(answer_of("k.so"), 42);
  assert_ok(cpudev_kernel_release(load_kernel("k.so", "memset")));
}

/* Clang declares these as `long long`, which is wider in OpenCL C than what they give. */
static void clangs_built_ins_of_64_bits_work(void **state) {
  (void)state;
  static const char *const source =
      "kernel void k(global int *out) {\n"
      "  float x = -2.5f - out[get_global_id(0)];\n"
      "  out[get_global_id(0)] = (__builtin_readcyclecounter() > 5) +\n"
      "      (__builtin_readsteadycounter() != 1) + (__builtin_extend_pointer(&x) > 5) +\n"
      "      (__builtin_llroundf(x) == -3) + (__builtin_llround(x) == -3) +\n"
      "      (__builtin_llroundl(x) == -3) + (__builtin_llrintf(x) == -2) +\n"
      "      (__builtin_llrint(x) == -2) + (__builtin_llrintl(x) == -2);\n"
      "}\n";
  static const char *const options[] = {"--width=8", "--no-vectorize", "-cl-opt-disable"};
  for (size_t i = 0; i < COUNT_OF(options); ++i) {
    assert_quiet(CC_TEXT(source, options[i], "-o", "k.so"));
    assert_int_equal(answer_of("k.so"), 9);
  }
}

static void assembly_may_jump(void **state) {
  (void)state;
  assert_quiet(CC_TEXT("kernel void k(global int *out) {\n"
                       "  int n = out[get_global_id(0)];\n"
                       "  __asm goto(\"\" :::: done); n += 7;\n"
                       "  done: out[get_global_id(0)] = n; }",
                       "-o", "k.so"));
  assert_int_equal(answer_of("k.so"), 7);
}

static void assembly_may_jump_between_barriers(void **state) {
  (void)state;
  assert_quiet(CC_TEXT("kernel void k(global int *out) {\n"
                       "  int n = out[get_global_id(0)];\n"
                       "  again: barrier(CLK_LOCAL_MEM_FENCE);\n"
                       "  __asm goto(\"\" :::: again, done); n += 7;\n"
                       "  done: barrier(CLK_LOCAL_MEM_FENCE); out[get_global_id(0)] = n; }",
                       "-o", "k.so"));
  assert_int_equal(answer_of("k.so"), 7);
}

static void variables_keep_a_large_alignment_across_barriers(void **state) {
  (void)state;
  static const char source[] =
      "kernel void k(global int *out) {\n"
      "  char small[3];\n"
      "  __attribute__((aligned(4096))) int one = 2, other = 3;\n"
      "  volatile ulong addresses[] = {(ulong)small, (ulong)&one, (ulong)&other};\n"
      "  barrier(CLK_LOCAL_MEM_FENCE);\n"
      "  out[0] = (addresses[1] | addresses[2]) % 4096 + one + other;\n"
      "}\n";
  static const char *const options[] = {"--width=8", "--no-vectorize", "-cl-opt-disable"};
  for (size_t i = 0; i < COUNT_OF(options); ++i) {
    assert_quiet(CC_TEXT(source, options[i], "-o", "k.so"));
    assert_int_equal(answer_of("k.so"), 5);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(parameters_are_described),
      cmocka_unit_test(element_sizes_are_reported),
      cmocka_unit_test(attributes_are_reported),
      cmocka_unit_test(local_arguments_lie_apart_from_local_variables),
      cmocka_unit_test(a_sampler_may_be_declared),
      cmocka_unit_test(a_program_may_have_no_kernels),
      cmocka_unit_test(macros_claim_what_works),
      cmocka_unit_test(what_cannot_run_is_refused),
      cmocka_unit_test(objects_link_into_libraries_and_programs),
      cmocka_unit_test(a_damaged_object_is_refused),
      cmocka_unit_test(names_of_the_c_library_are_free),
      cmocka_unit_test(clangs_built_ins_of_64_bits_work),
      cmocka_unit_test(assembly_may_jump),
      cmocka_unit_test(assembly_may_jump_between_barriers),
      cmocka_unit_test(variables_keep_a_large_alignment_across_barriers),
  };
  return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
