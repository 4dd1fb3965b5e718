/* The command line, the files that it reads and writes, and bad input. */
#include "compiler/kernels/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define KERNEL(value) "kernel void k(global int *out) { *out = " value "; }\n"

static void explains_itself(void **state) {
  (void)state;
  assert_has(assert_quiet(CC("--help")), "Usage: cpudev-cc");
  assert_has(assert_quiet(CC("--version")), "LLVM 19");
}

static void invalid_options_end_with_2(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"--bogus", "unknown option \"--bogus\""},
      {"-cl-bogus", "unknown option"},
      {"-Wl,-z", "unknown option"},
      {"-cl-std=CL9", "-cl-std takes"},
      {"-cl-std=CL2.1", "-cl-std takes"},
      {"--width=3", "power of two"},
      {"--width=128", "power of two"},
      {"--width=4294967304", "power of two"},
      {"--target=spir64", "not a CPU target"},
      {"--target=x86-64+sve", "not a known feature"},
      {"--header=a.h", "NAME=FILE"},
      {"-D", "-D needs a value"},
      {"-oagain.so", "twice"},
      {"--target", "--target needs a value"},
      {"--target=", "--target needs a value"},
      {"-MF", "-MF needs a value"},
      {"--targets", "unknown option \"--targets\""},
      {"-target=x86-64", "unknown option"},
      {"-ffast-math", "did you mean -cl-fast-relaxed-math?"},
      {"-march=native", "did you mean --target=native?"},
      {"--traget=x86-64", "did you mean --target=x86-64?"},
      {"--taget=x86-64", "did you mean --target=x86-64?"},
      {"-cl-fast-relax-math", "did you mean -cl-fast-relaxed-math?"},
      {"-emit-llvm", "did you mean --emit-llvm?"},
      {"-fPIC", "leave it out"},
      {"--jobs=0", "--jobs takes"},
      {"--time-passes=1", "unknown option"},
      {"--print-before", "--print-before needs a value"},
      {"--print-after=bogus", "there is no pass \"bogus\""},
  };
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    assert_logs(CC_TEXT(KERNEL("1"), "-o", "never.so", cases[i][0]), 2, cases[i][1]);
  }
  assert_logs(RUN(COMPILER), 2, "no input");
  assert_logs(CC("-"), 2, "no output");
  assert_logs(CC("-", "-c", "-S"), 2, "different outputs");
  assert_logs(CC("-", "-S", "--target=x86-64", "--target=aarch64"), 2, "only one target");
  assert_logs(
      CC_TEXT(KERNEL("1"), "--table-symbol=k", "--target=x86-64", "--target=aarch64", "-onever.so"),
      2, "cannot hold both");
  assert_false(file_exists("never.so"));
}

static void a_source_can_be_only_preprocessed_or_checked(void **state) {
  (void)state;
  const char *text = assert_quiet(CC_TEXT(KERNEL("N + CHAR_BIT"), "-E", "-DN=7"));
  assert_has(text, "*out = 7 + 8;");
  assert_lacks(text, "typedef");
  assert_int_equal(CC_TEXT(KERNEL("1"), "-fsyntax-only").out_size, 0);
  assert_quiet(CC_TEXT(KERNEL("1"), "-fsyntax-only"));
  assert_logs(CC_TEXT(KERNEL("N"), "-fsyntax-only"), 1, "undeclared identifier 'N'");
  assert_quiet(CC_TEXT(KERNEL("1"), "-c", "-o", "compiled.o"));
  assert_logs(CC("compiled.o", "-E"), 2, "-E needs sources");
  assert_logs(CC("compiled.o", "--emit-header", "k.h"), 2, "--emit-header needs sources");
  assert_has(assert_quiet(CC_TEXT(KERNEL("1"), "--emit-header", "-")), "launch_k(");
  assert_logs(CC_TEXT(KERNEL("1"), "--emit-header", "k.h", "-o", "./k.h"), 2, "both named k.h");
  assert_logs(CC_TEXT(KERNEL("1"), "--emit-header", "k.h", "--table-symbol", "a-b", "-o", "k.o"), 2,
              "not an identifier");
}

static void a_library_without_a_kernel_gets_a_warning(void **state) {
  (void)state;
  const char *source = "void k(global int *out) { *out = 1; }";
  assert_logs(CC_TEXT(source, "-o", "none.so"), 0, "warning: <source> has no kernel");
  assert_quiet(CC_TEXT(source, "-o", "none.so", "-w"));
  assert_quiet(CC_TEXT(source, "-o", "none.o", "-c"));
}

static void takes_every_option_of_opencl(void **state) {
  (void)state;
  assert_quiet(CC_TEXT(KERNEL("A + B + __FAST_RELAXED_MATH__ + sizeof(1.0)"), "-o", "k.so", "-D",
                       "A", "-DB=10", "-DC", "-UC", "-I", ".", "-cl-single-precision-constant",
                       "-cl-denorms-are-zero", "-cl-fp32-correctly-rounded-divide-sqrt",
                       "-cl-opt-disable", "-cl-strict-aliasing", "-cl-uniform-work-group-size",
                       "-cl-no-subgroup-ifp", "-cl-mad-enable", "-cl-no-signed-zeros",
                       "-cl-no-signed-zeroes", "-cl-unsafe-math-optimizations",
                       "-cl-finite-math-only", "-cl-fast-relaxed-math", "-w", "-Werror",
                       "-cl-std=cl1.1", "-cl-kernel-arg-info", "-g", "-enable-link-options"));
  assert_int_equal(answer_of("k.so"), 1 + 10 + 1 + 4);
  assert_quiet(
      CC_TEXT(KERNEL("__OPENCL_C_VERSION__"), "-o", "k.so", "-cl-std=CL2.0", "-cl-std=CL3.0"));
  assert_int_equal(answer_of("k.so"), 300);
}

static void warnings_follow_their_options(void **state) {
  (void)state;
  const char *source = "#warning beware\n";
  assert_quiet(CC_TEXT(source, "-c", "-o", "w.o", "-w"));
  assert_logs(CC_TEXT(source, "-c", "-o", "w.o", "-Werror"), 1, "error: beware");
  const outcome run = CC_TEXT(source, "-o", "w.so", "--target=x86-64", "--target=x86-64-v3");
  assert_logs(run, 0, "<source>:1:2: warning: beware");
  assert_lacks(strstr(run.err, "warning: beware") + 1, "warning: beware");
}

static void an_error_names_its_line_and_keeps_the_old_output(void **state) {
  (void)state;
  write_text("wrong.cl", "\n\n" KERNEL("nothing"));
  write_text("old.so", "old");
  assert_logs(CC("wrong.cl", "-o", "old.so"), 1, "wrong.cl:3:41: error: use of undeclared");
  assert_string_equal(TEXT_OF("old.so"), "old");
}

static void how_a_source_is_saved_changes_nothing(void **state) {
  (void)state;
  const char *clean = "#define V \\\n 7\n" KERNEL("V + __LINE__");
  const char *saved = "\xEF\xBB\xBF#define V \\\r\n 7\r\n"
                      "kernel void k(global int *out) { *out = V + __LINE__; } // \xE9";
  assert_int_equal(mkdir("näme 100%", 0700), 0);
  write_text("näme 100%/源.CL", saved);
  assert_quiet(CC("näme 100%/源.CL", "-o", "näme 100%/é.so"));
  assert_int_equal(answer_of("näme 100%/é.so"), 10);

  assert_quiet(CC_TEXT(clean, "-o", "clean.so"));
  assert_quiet(CC_TEXT(saved, "-o", "saved.so"));
  assert_quiet(RUN("cmp", "clean.so", "saved.so"));

  write_bytes("wide.cl", "\xFF\xFEk\0", 4);
  assert_logs(CC("wide.cl", "-S"), 1, "UTF-16");
}

static void files_that_cannot_be_used_are_named(void **state) {
  (void)state;
  assert_logs(CC("absent.cl", "-S"), 1, "cannot read absent.cl: No such file");
  write_bytes("cut", "a.h\0009\0text", 10);
  assert_logs(CC("--bundle", "cut", "-S"), 1, "cut is damaged");
  assert_logs(CC(".", "-S"), 1, "cannot read .: Is a directory");
  assert_logs(CC_TEXT("", "-o", "absent/k.so"), 1, "cannot write absent/k.so: No such file");
  assert_logs(CC_TEXT("", "-o", "/dev/full"), 1, "No space left");
  write_text("mine.cl", KERNEL("1"));
  assert_logs(CC("mine.cl", "-o", "./mine.cl"), 2, "would replace the input mine.cl");
  assert_string_equal(TEXT_OF("mine.cl"), KERNEL("1"));
}

static void a_source_past_the_limit_is_refused(void **state) {
  (void)state;
  write_text("huge.cl", "");
  assert_int_equal(truncate("huge.cl", (64 << 20) + 1), 0);
  assert_logs(CC("huge.cl", "-S"), 1, "huge.cl is past the limit of 67108864 bytes");
}

static void a_crash_is_a_failed_build(void **state) {
  (void)state;
  assert_logs(CC_TEXT("#pragma clang __debug crash\n", "-S", "--status-file", "status"), 1,
              "the compiler crashed");
  assert_string_equal(TEXT_OF("status"), "1");
  assert_logs(CC_TEXT("#pragma clang __debug llvm_fatal_error\n", "-S"), 1, "the compiler crashed");

  enum { DEPTH = 1 << 20 };
  static char nested[DEPTH + 32] = "constant int x = ";
  memset(nested + strlen(nested), '!', DEPTH);
  assert_logs(CC_TEXT(nested, "-S", "-w"), 1, "nested too deeply");
}

static void the_status_file_tells_every_outcome(void **state) {
  (void)state;
  assert_quiet(CC_TEXT("", "-S", "--status-file=status"));
  assert_string_equal(TEXT_OF("status"), "0");
  assert_logs(CC("--bogus", "--status-file", "status"), 2, "unknown option");
  assert_string_equal(TEXT_OF("status"), "2");
  write_text("kept.cl", KERNEL("1"));
  assert_quiet(CC("-S", "-I", "--status-file", "kept.cl"));
  assert_string_equal(TEXT_OF("kept.cl"), KERNEL("1"));
}

static void two_dashes_end_the_options(void **state) {
  (void)state;
  write_text("-g", KERNEL("8"));
  assert_quiet(CC("-odashes.so", "--", "-g"));
  assert_int_equal(answer_of("dashes.so"), 8);
}

static void the_ir_is_printed_around_the_named_passes(void **state) {
  (void)state;
  const outcome run =
      CC_TEXT(KERNEL("4321"), "-o", "p.so", "--print-before", "inline-calls",
              "--print-before=prune", "--print-after", "vectorize", "--print-after=add-table");
  assert_logs(run, 0, "IR before inline-calls");
  assert_has(run.err, "store i32 4321");
  assert_has(run.err, "IR before prune");
  assert_has(run.err, "IR after vectorize");
  assert_has(run.err, "IR after add-table");
  assert_lacks(run.err, "IR after inline-calls");
  assert_lacks(run.err, "IR before vectorize");
  assert_int_equal(answer_of("p.so"), 4321);
}

static void passes_are_timed(void **state) {
  (void)state;
  const outcome run = CC_TEXT(KERNEL("1"), "-o", "t.so", "--time-passes");
  assert_logs(run, 0, "Wall Time");
  assert_has(run.err, "split-barriers");
}

static void several_targets_make_variants(void **state) {
  (void)state;
  assert_quiet(CC_TEXT(KERNEL("5"), "-o", "many.so", "--target", "AMD64", "--target=x86_64-v3",
                       "--target=arm64", "--target=x86-64"));
  static const char *const targets[] = {"x86-64", "x86-64-v3", "aarch64"};
  for (size_t i = 0; i < COUNT_OF(targets); ++i) {
    char path[64];
    char target[64];
    snprintf(path, sizeof path, "many.%s.so", targets[i]);
    const cpudev_binary binary = {.struct_size = sizeof binary, .path = path};
    assert_ok(cpudev_binary_get_target(&binary, sizeof target, target, NULL));
    assert_string_equal(target, targets[i]);
  }
  cpudev_program program;
  assert_ok(cpudev_program_load_variants(the_device(), "many", &program));
  assert_ok(cpudev_program_release(program));
}

/* Enough kernels for several parts. Each calls the one before, and all share a table. */
static void write_many_kernels(void) {
  char source[4096] = "constant int table[] = {3, 5};\n"
                      "kernel void k0(global int *out) { *out = 0; }\n";
  for (int i = 1; i <= 12; ++i) {
    snprintf(source + strlen(source), sizeof source - strlen(source),
             "kernel void k%.0d(global int *out) { k%d(out); *out += table[*out & 1]; }\n", i % 12,
             i - 1);
  }
  write_text("many.cl", source);
}

static void the_output_does_not_depend_on_the_threads(void **state) {
  (void)state;
  write_many_kernels();
  assert_quiet(CC("many.cl", "-g", "--embed-bitcode", "--jobs=1", "-o", "one.so"));
  const outcome run = CC("many.cl", "-g", "--embed-bitcode", "--jobs=5", "--remarks", "-o", "5.so");
  const char *remark = run.err;
  for (int i = 0; i < 12; ++i) {
    char name[32];
    snprintf(name, sizeof name, "kernel 'k%d'", i);
    assert_has(remark, name);
    remark = strstr(remark, name);
  }
  assert_quiet(RUN("cmp", "one.so", "5.so"));
  assert_int_equal(answer_of("5.so"), 6 * (3 + 5));
}

/* Each function is long enough for a piece of its own. The loader would call a global `_init`. */
static void threads_share_one_kernel(void **state) {
  (void)state;
  write_text("long.cl",
             "#define TEN(x) x x x x x x x x x x\n"
             "#define LONG(name) __attribute__((noinline)) int name(global int *p) { \\\n"
             "  TEN(TEN(*p += table[*p & 1] * (p[*p >> 16] >= 0);)) return *p; }\n"
             "constant int table[] = {3, 5};\n"
             "LONG(_init) LONG(second) LONG(third)\n"
             "kernel void k(global int *out) { _init(out); second(out); third(out); }\n");
  assert_quiet(CC("long.cl", "--jobs=1", "-o", "one.so"));
  assert_quiet(CC("long.cl", "--jobs=3", "-o", "3.so"));
  assert_quiet(RUN("cmp", "one.so", "3.so"));
  assert_int_equal(answer_of("3.so"), 150 * (3 + 5));
}

static void one_kernel_can_be_compiled_alone(void **state) {
  (void)state;
  write_many_kernels();
  assert_quiet(CC("-c", "many.cl", "-o", "many.o"));
  static const char *const inputs[] = {"many.cl", "many.o"};
  for (size_t i = 0; i < COUNT_OF(inputs); ++i) {
    const outcome run = CC(inputs[i], "--kernel", "k", "--remarks", "-o", "alone.so");
    assert_logs(run, 0, "kernel 'k'");
    assert_lacks(run.err, "kernel 'k1'");
    assert_int_equal(answer_of("alone.so"), 6 * (3 + 5));
    assert_logs(CC(inputs[i], "--kernel", "table", "-o", "alone.so"), 1, "no kernel 'table'");
  }
}

static void a_file_has_bitcode_only_on_request(void **state) {
  (void)state;
  assert_quiet(CC_TEXT(KERNEL("7"), "-o", "plain.so"));
  assert_int_equal(RUN("grep", "-q", "cpudev manifest", "plain.so").status, 1);
  assert_quiet(CC_TEXT(KERNEL("7"), "--embed-bitcode", "-o", "with.so"));
  assert_quiet(RUN("grep", "-q", "cpudev manifest", "with.so"));
  assert_logs(CC_TEXT(KERNEL("7"), "--embed-bitcode", "-S"), 2, "only for a kernel library");
}

static void native_obeys_the_ceiling(void **state) {
  (void)state;
#ifdef __x86_64__
  const char *ceiling = "x86-64";
#else
  const char *ceiling = "aarch64";
#endif
  the_device();
  setenv("CPUDEV_MAX_ISA", ceiling, 1);
  const outcome run = CC_TEXT(KERNEL("1"), "-o", "low.so");
  unsetenv("CPUDEV_MAX_ISA");
  assert_quiet(run);
  char target[256];
  const cpudev_binary binary = {.struct_size = sizeof binary, .path = "low.so"};
  assert_ok(cpudev_binary_get_target(&binary, sizeof target, target, NULL));
  assert_string_equal(target, ceiling);
}

static void needs_no_files_or_programs(void **state) {
  (void)state;
  const outcome run =
      run_program(KERNEL("6"), (const char *[]){"env", "-i", "-C", "/proc", "PATH=/absent",
                                                "TMPDIR=/absent", COMPILER, "-", "-o", "-", NULL});
  write_bytes("piped.so", assert_quiet(run), run.out_size);
  assert_int_equal(answer_of("piped.so"), 6);
}

static void headers_are_found_in_order_and_listed(void **state) {
  (void)state;
  assert_int_equal(mkdir("a $b", 0700), 0);
  write_text("a $b/one.h", "#define ONE 1\n");
  write_text("a $b/two.h", "#error the embedded one comes first\n");
  write_text("one.h", "#error the working directory comes last\n");
  write_text("three.h", "#define THREE 300\n");
  write_text("em#bedded", "#define TWO 20\n");
  const char *source = "#include \"one.h\"\n#include \"two.h\"\n#include <sub/two.h>\n"
                       "#include \"three.h\"\n" KERNEL("ONE + TWO + THREE");
  assert_quiet(CC_TEXT(source, "-I", "a $b", "--header", "two.h=em#bedded",
                       "--header=sub/two.h=em#bedded", "-o", "h.so", "-MD"));
  assert_int_equal(answer_of("h.so"), 321);
  assert_string_equal(TEXT_OF("h.so.d"),
                      "h.so: \\\n  a\\ $$b/one.h \\\n  em\\#bedded \\\n  three.h\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(explains_itself),
      cmocka_unit_test(invalid_options_end_with_2),
      cmocka_unit_test(a_source_can_be_only_preprocessed_or_checked),
      cmocka_unit_test(a_library_without_a_kernel_gets_a_warning),
      cmocka_unit_test(takes_every_option_of_opencl),
      cmocka_unit_test(warnings_follow_their_options),
      cmocka_unit_test(an_error_names_its_line_and_keeps_the_old_output),
      cmocka_unit_test(how_a_source_is_saved_changes_nothing),
      cmocka_unit_test(files_that_cannot_be_used_are_named),
      cmocka_unit_test(a_source_past_the_limit_is_refused),
      cmocka_unit_test(a_crash_is_a_failed_build),
      cmocka_unit_test(the_status_file_tells_every_outcome),
      cmocka_unit_test(two_dashes_end_the_options),
      cmocka_unit_test(the_ir_is_printed_around_the_named_passes),
      cmocka_unit_test(passes_are_timed),
      cmocka_unit_test(several_targets_make_variants),
      cmocka_unit_test(the_output_does_not_depend_on_the_threads),
      cmocka_unit_test(threads_share_one_kernel),
      cmocka_unit_test(one_kernel_can_be_compiled_alone),
      cmocka_unit_test(a_file_has_bitcode_only_on_request),
      cmocka_unit_test(native_obeys_the_ceiling),
      cmocka_unit_test(needs_no_files_or_programs),
      cmocka_unit_test(headers_are_found_in_order_and_listed),
  };
  return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
