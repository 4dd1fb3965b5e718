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
                       "-cl-ext=-all,+cl_khr_fp64,+__opencl_c_fp64,+__opencl_c_images,+cl_khr_"
                       "global_int32_base_atomics,"
                       "+cl_khr_global_int32_extended_atomics,+cl_khr_local_int32_base_atomics,"
                       "+cl_khr_local_int32_extended_atomics,+cl_khr_int64_base_atomics,"
                       "+cl_khr_int64_extended_atomics")));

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

static void an_overload_that_is_no_builtin_is_named(void **state) {
  (void)state;
  static const char *const misfits[][2] = {
      {"int min(int, int, int)", "min(1, 2, 3)"},
      {"int cospi(int)", "cospi(1)"},
      {"int atomic_add(global int *, float)", "atomic_add(out, 1.0f)"},
      {"int vload_all(int, int)", "vload_all(1, 2)"},
  };
  for (size_t i = 0; i < COUNT_OF(misfits); ++i) {
    FILE *source = create_source();
    fprintf(source, "__attribute__((overloadable)) %s;\n", misfits[i][0]);
    fprintf(source, "kernel void k(global int *out) { *out = %s; }\n", misfits[i][1]);
    fclose(source);
    assert_logs(CC(SOURCE, "-o", "k.so"), 1, "is not defined");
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
      cmocka_unit_test(an_overload_that_is_no_builtin_is_named),
      cmocka_unit_test(a_program_may_define_its_own),
  };
  return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
