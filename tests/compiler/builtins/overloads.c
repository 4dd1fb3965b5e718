/* Every overload in Clang's own header has a definition. */
#include <stdlib.h>

#include "compiler/builtins/support.h"

/* Writes a call from a line such as: FunctionDecl 0x1 <...> col:25 fmin 'float (float, float)' */
static bool write_call(FILE *source, char *line) {
  char *type = strchr(line, '\'');
  if (strstr(line, "-FunctionDecl") == NULL || strstr(line, "image") || strstr(line, "...")) {
    return false;
  }
  type[-1] = '\0';
  const char *name = strrchr(line, ' ') + 1;
  char *parameters = strchr(type, '(') + 1;
  *strchr(parameters, ')') = '\0';

  int count = 0;
  fputs("{", source);
  for (char *next = parameters; next != NULL && strcmp(parameters, "void") != 0; ++count) {
    fprintf(source, "%s a%d;", strsep(&next, ","), count);
  }
  fprintf(source, "%s(", name);
  for (int i = 0; i < count; ++i) {
    fprintf(source, i == 0 ? "a%d" : ", a%d", i);
  }
  fputs(");}\n", source);
  return true;
}

static void every_overload_links(void **state) {
  (void)state;
  write_text("declarations.cl", "#undef __SPIR__\n#include <opencl-c.h>\n");
  char *dump = strdup(
      assert_quiet(RUN(CLANG, "declarations.cl", "--target=spir64", "-cl-std=CL3.0",
                       "-cl-no-stdinc", "-w", "-fsyntax-only", "-Xclang", "-ast-dump", "-Xclang",
                       ("-cl-ext=-all,+cl_khr_fp64,+__opencl_c_fp64,+__opencl_c_images,+cl_khr_"
                        "global_int32_base_atomics,"
                        "+cl_khr_global_int32_extended_atomics,+cl_khr_local_int32_base_atomics,"
                        "+cl_khr_local_int32_extended_atomics,+cl_khr_int64_base_atomics,"
                        "+cl_khr_int64_extended_atomics"))));

  /* The calls are resolved first, and then dropped before any is inlined. */
  FILE *source = create_source();
  fputs("kernel void k(void) { int never = 0; if (never) {\n", source);
  int calls = 0;
  for (char *rest = dump; rest != NULL;) {
    calls += write_call(source, strsep(&rest, "\n"));
  }
  fputs("}}\n", source);
  fclose(source);
  free(dump);

  assert_in_range(calls, 9000, 12000);
  assert_quiet(CC(SOURCE, "-cl-std=CL3.0", "-w", "-o", "k.so"));
}

static void so_does_every_collective_overload(void **state) {
  (void)state;
  /* With __SPIR__, the header defines the macros of Khronos' later sub-group extensions. */
  write_text("declarations.cl", "#define cl_intel_subgroups_char\n#define cl_intel_subgroups_long\n"
                                "#include <opencl-c.h>\n");
  char *dump = strdup(
      assert_quiet(RUN(CLANG, "declarations.cl", "--target=spir64", "-cl-std=CL3.0",
                       "-cl-no-stdinc", "-w", "-fsyntax-only", "-Xclang", "-ast-dump", "-Xclang",
                       ("-cl-ext=-all,+cl_khr_fp64,+__opencl_c_fp64,+__opencl_c_images,+__opencl_c_"
                        "read_write_images,+cl_khr_subgroups,"
                        "+cl_intel_subgroups,+cl_intel_subgroups_short"))));
  FILE *source = create_source();
  fputs("kernel void k(void) { int never = 0; if (never) {\n", source);
  int calls = 0;
  for (char *rest = dump; rest != NULL;) {
    char *line = strsep(&rest, "\n");
    if (strstr(line, "sub_group_") == NULL && strstr(line, " work_group_") == NULL) {
      continue;
    }
    const bool is_later = strstr(line, " work_group_") || strstr(line, "memory_scope") ||
                          strstr(line, "get_enqueued_");
    fprintf(source, "#if __OPENCL_C_VERSION__ >= %d\n", is_later ? 200 : 120);
    calls += write_call(source, line);
    fputs("#endif\n", source);
  }
  fputs("}}\n", source);
  fclose(source);
  free(dump);

  assert_in_range(calls, 800, 1200);
  assert_quiet(CC(SOURCE, "-cl-std=CL1.2", "-w", "-o", "k.so"));
  assert_quiet(CC(SOURCE, "-cl-std=CL3.0", "-w", "-o", "k.so"));
}

static void so_does_every_generic_overload(void **state) {
  (void)state;
  write_text("declarations.cl", "#undef __SPIR__\n#include <opencl-c.h>\n");
  char *dump = strdup(assert_quiet(RUN(
      CLANG, "declarations.cl", "--target=spir64", "-cl-std=CL3.0", "-cl-no-stdinc", "-w",
      "-fsyntax-only", "-Xclang", "-ast-dump", "-Xclang",
      ("-cl-ext=-all,+cl_khr_fp64,+__opencl_c_fp64,+__opencl_c_images,+cl_khr_int64_base_atomics,"
       "+cl_khr_int64_extended_atomics,+__opencl_c_generic_address_space"))));
  FILE *source = create_source();
  fputs("kernel void k(void) { int never = 0; if (never) {\n", source);
  int calls = 0;
  for (char *rest = dump; rest != NULL;) {
    char *line = strsep(&rest, "\n");
    calls += strstr(line, "__generic") != NULL && write_call(source, line);
  }
  fputs("}}\n", source);
  fclose(source);
  free(dump);

  assert_in_range(calls, 300, 1000);
  assert_quiet(CC(SOURCE, "-cl-std=CL3.0", "-w", "-o", "k.so"));
}

static bool is_of_arithmetic_extension(const char *line) {
  const bool is_real = strstr(line, "float") != NULL || strstr(line, "double") != NULL;
  return strstr(line, "half") != NULL || strstr(line, " bit") != NULL ||
         strstr(line, " dot") != NULL || (is_real && strstr(line, " atomic_fetch_") != NULL);
}

static void so_do_those_of_half_and_the_other_extensions(void **state) {
  (void)state;
  write_text("declarations.cl", "#define __opencl_c_named_address_space_builtins 1\n"
                                "#define __undef___opencl_c_read_write_images\n"
                                "#include <opencl-c.h>\n");
  char *dump = strdup(assert_quiet(
      RUN(CLANG, "declarations.cl", "--target=spir64", "-cl-std=CL3.0", "-cl-no-stdinc", "-w",
          "-fsyntax-only", "-Xclang", "-ast-dump", "-Xclang",
          ("-cl-ext=-all,+cl_khr_fp16,+cl_khr_fp64,+__opencl_c_fp64,+__opencl_c_images,"
           "+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics,+__opencl_c_generic_address_"
           "space,"
           "+cl_khr_subgroups,+__opencl_c_subgroups"))));
  FILE *source = create_source();
  fputs("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
        "kernel void k(void) { int never = 0; if (never) {\n",
        source);
  int calls = 0;
  for (char *rest = dump; rest != NULL;) {
    char *line = strsep(&rest, "\n");
    calls += is_of_arithmetic_extension(line) && write_call(source, line);
  }
  fputs("}}\n", source);
  fclose(source);
  free(dump);

  assert_in_range(calls, 2500, 5000);
  assert_quiet(CC(SOURCE, "-cl-std=CL3.0", "-w", "-o", "k.so"));
}

static void so_do_those_of_images(void **state) {
  (void)state;
  write_text("declarations.cl", "#undef __SPIR__\n#define cl_intel_subgroups_char\n"
                                "#define cl_intel_subgroups_long\n#include <opencl-c.h>\n");
  char *dump = strdup(assert_quiet(
      RUN(CLANG, "declarations.cl", "--target=spir64", "-cl-std=CL3.0", "-cl-no-stdinc", "-w",
          "-fsyntax-only", "-Xclang", "-ast-dump", "-Xclang",
          ("-cl-ext=-all,+cl_khr_fp16,+__opencl_c_images,+__opencl_c_read_write_images,"
           "+cl_khr_3d_image_writes,+__opencl_c_3d_image_writes,+cl_khr_depth_images,"
           "+cl_intel_subgroups,+cl_intel_subgroups_short"))));
  FILE *source = create_source();
  fputs("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n", source);
  int calls = 0;
  for (char *rest = dump; rest != NULL;) {
    char *line = strsep(&rest, "\n");
    char *type = strchr(line, '\'');
    /* The header declares some block writes for images that cannot be written. */
    if (strstr(line, "-FunctionDecl") == NULL || strstr(line, "image") == NULL ||
        (strstr(line, "block_write") != NULL && strstr(line, "__read_only") != NULL)) {
      continue;
    }
    type[-1] = '\0';
    char *parameters = strchr(type, '(') + 1;
    *strchr(parameters, ')') = '\0';
    /* An image can only be a parameter. */
    int count = 0;
    fprintf(source, "kernel void k%d(", calls++);
    for (; parameters != NULL; ++count) {
      fprintf(source, count == 0 ? "%s a%d" : ",%s a%d", strsep(&parameters, ","), count);
    }
    fprintf(source, ") { %s(a0%s%s); }\n", strrchr(line, ' ') + 1, count > 1 ? ", a1" : "",
            count > 2 ? ", a2" : "");
  }
  fclose(source);
  free(dump);

  assert_in_range(calls, 300, 600);
  assert_quiet(CC(SOURCE, "-cl-std=CL3.0", "-w", "--manifest", "-o", "k.so"));
}

static void an_overload_that_is_no_builtin_is_named(void **state) {
  (void)state;
  /* The result, the function as the message names it, and the arguments. Only with an asm label
   * does Clang let a declaration differ from a built-in in nothing but the result. */
  static const char *const misfits[][4] = {
      {"int", "min(int, int, int)", "1, 2, 3"},
      {"int", "cospi(int)", "1"},
      {"int", "sin(float)", "1.0f", "_Z3sinf"},
      {"float4", "sin(float)", "1.0f", "_Z3sinf"},
      {"float2", "sin(float4)", "(float4)1", "_Z3sinDv4_f"},
      {"float", "pow(double, double)", "1.0, 2.0", "_Z3powdd"},
      {"float8", "normalize(float8)", "(float8)1"},
      {"float4", "fract(float4, global float*)", "(float4)1, (global float *)out"},
      {"float", "get_global_id(uint)", "0u", "_Z13get_global_idj"},
      {"int", "barrier(uint)", "0u", "_Z7barrierj"},
      {"int", "atomic_add(global int*, float)", "out, 1.0f"},
      {"float", "atomic_add(volatile global float*, float)", "(global float *)out, 1.0f"},
      {"void", "atomic_inc(global int*)", "out"},
      {"int", "atomic_load_explicit(global int*, float)", "out, 1.0f"},
      {"int", "vload_all(int, int)", "1, 2"},
      {"int2", "vload4(ulong, global int*)", "0ul, out"},
      {"void", "vstore_half(int, ulong, global int*)", "1, 0ul, out"},
      {"void", "convert_int(float)", "1.0f", "_Z11convert_intf"},
      {"int", "convert_int(global int*)", "out"},
      {"int", "convert_celsius(int)", "1"},
      {"int", "select(int, float, float)", "1, 1.0f, 1.0f"},
      {"int", "bitselect(int, long, int)", "1, 1l, 1"},
      {"int", "any(float)", "1.0f"},
      {"int", "shuffle(int, int)", "1, 1"},
      {"int", "async_work_group_copy(int, int, int, int)", "1, 1, 1, 1"},
      {"void", "wait_group_events(int, int)", "1, 1"},
      {"int", "bit_reverse(float)", "1.0f"},
      {"int", "bitfield_insert(int, int, int, float)", "1, 1, 1, 1.0f"},
      {"int", "dot(short4, short4)", "(short4)1, (short4)1"},
      {"int", "dot_4x8packed_uu_int(uint, uint)", "1u, 1u"},
      {"half", "celsius(half)", "1.0h"},
      {"half", "pow(half, float)", "1.0h, 1.0f"},
      {"int", "prefetch(int, int)", "1, 1"},
  };
  for (size_t i = 0; i < COUNT_OF(misfits); ++i) {
    const char *function = misfits[i][1];
    const int name_size = (int)strcspn(function, "(");
    FILE *source = create_source();
    fputs("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n", source);
    if (misfits[i][3] != NULL) {
      fprintf(source, "%s f%s __asm(\"%s\");\n", misfits[i][0], function + name_size,
              misfits[i][3]);
    } else {
      fprintf(source, "#define f %.*s\n", name_size, function);
      fprintf(source, "__attribute__((overloadable)) %s %s;\n", misfits[i][0], function);
    }
    fprintf(source, "kernel void k(global int *out) { f(%s); }\n", misfits[i][2]);
    fclose(source);
    char message[128];
    snprintf(message, sizeof message, "'%s' is used but is not defined", function);
    assert_logs(CC(SOURCE, "-w", "-o", "k.so"), 1, message);
  }
}

static void misused_symbols_are_refused(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"size_t id(uint) __asm(\"cpudev.global.id\"); kernel void k(global int *p) { *p = id(0); }",
       "'cpudev.global.id' starts with 'cpudev.'"},
      {"int f(float) __asm(\"_Z13get_global_idj\"); kernel void k(global int *p) { *p = f(0); }",
       "'get_global_id(uint)' is used in 'k' but is not defined"},
      {"float f(int) __asm(\"printf\"); kernel void k(global int *p) { *p = f(0); }",
       "'printf' is used in 'k' but is not defined"},
      {"extern constant char code __asm(\"_Z13get_global_idj\");\n"
       "kernel void k(global long *p) { p[get_global_id(0)] = (long)&code; }",
       "get_global_id"},
      {"__attribute__((used)) int f(void) { return get_global_id(0); }\n"
       "kernel void k(void) { __asm__(\"\"); }",
       "calls a work-item function"},
      {"__attribute__((overloadable)) int f(uint4 x) { int a[300000]; a[x.y] = 1; return a[f(x)]; "
       "}\n"
       "kernel void k(global int *p) { *p = f(1); }",
       "the recursion of 'f(uint4)'"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    assert_logs(CC_TEXT(cases[i][0], "-w", "-o", "k.so"), 1, cases[i][1]);
  }
}

/* Each gives 8, unless the compiler mistakes the program's function for its own, or the reverse. */
static void a_program_and_the_builtins_keep_their_own_functions(void **state) {
  (void)state;
  static const char *const sources[] = {
      "__attribute__((overloadable)) float tan(float x) { return 7; }\n"
      "__attribute__((overloadable)) float2 tan(float2);\n"
      "kernel void k(global int *out) { *out = tan(0.0f) + 1 + tan((float2)*out).y; }",
      "__attribute__((overloadable)) float min(float x, float y) { return 7; }\n"
      "kernel void k(global int *out) { *out = min(0.0f, 0.0f) + fmin(*out + 1.0f, 2.0f); }",
      "__attribute__((overloadable)) size_t get_global_id(uint axis) { return 8; }\n"
      "kernel void k(global int *out) { *out = get_global_id(0u); }",
      "int f(void) __asm(\"cpudev.global.id\"); int f(void) { return 8; }\n"
      "kernel void k(global int *out) { out[get_global_id(0)] = f(); }",
      "uint bit_reverse(uint x) { return x + 8; }\n"
      "kernel void k(global int *out) { *out = bit_reverse(*out); }",
      "__attribute__((overloadable)) float tan(float x) { return 7; }\n"
      "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
      "__attribute__((overloadable)) half tan(half);\n"
      "kernel void k(global int *out) { *out = tan(0.0f) + 1 + tan((half)*out); }",
      "int cpudev_printf(void) { return 8; } kernel void uselocale(void) {}\n"
      "kernel void k(global int *out) { event_t e; *out = cpudev_printf() + printf(\"\", e); }",
      "int f(void) { return 8 + get_global_id(0); } int g(void) __attribute__((alias(\"f\")));\n"
      "kernel void k(global int *out) { *out = g(); }",
  };
  for (size_t i = 0; i < COUNT_OF(sources); ++i) {
    assert_quiet(CC_TEXT(sources[i], "-w", "-cl-finite-math-only", "-o", "k.so"));
    assert_int_equal(answer_of("k.so"), 8);
  }
}

static void a_program_may_define_its_own(void **state) {
  (void)state;
  assert_quiet(CC_TEXT("__attribute__((overloadable)) int max(int a, int b) { return a + b; }\n"
                       "int fputc(int x) { return x; }\n"
                       "kernel void k(global int *out) {\n"
                       "  *out = max(3, fputc(4)) + clamp((int4)20, 0, 10).w + printf(\"\\n\");\n"
                       "}\n",
                       "-o", "k.so"));
  assert_int_equal(answer_of("k.so"), 17);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_overload_links),
      cmocka_unit_test(so_does_every_collective_overload),
      cmocka_unit_test(so_does_every_generic_overload),
      cmocka_unit_test(so_do_those_of_half_and_the_other_extensions),
      cmocka_unit_test(so_do_those_of_images),
      cmocka_unit_test(an_overload_that_is_no_builtin_is_named),
      cmocka_unit_test(misused_symbols_are_refused),
      cmocka_unit_test(a_program_and_the_builtins_keep_their_own_functions),
      cmocka_unit_test(a_program_may_define_its_own),
  };
  return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
