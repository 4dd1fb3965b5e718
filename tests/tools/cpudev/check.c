/* cpudev check. The program that it runs is this one, given a kernel as its argument. */
#include "tools/cpudev/run.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *self;

static const char overrun[] =
    "kernel void k(global int *out) { out[get_global_id(0)] = 1; } // \"\\\t\x01\xff é";
static const char equal_stores[] = "kernel void k(global int *out) { *out = 1; }";

/* Builds the source, or loads the file. Runs `k` twice on 8 work-items with room for 6 numbers, and
 * ignores its failures. */
static int act_as_program(const char *kernel, const char *options) {
  setenv("CPUDEV_CC", COMPILER, 1);
  setenv("CPUDEV_CACHE_MB", "0", 1);
  cpudev_platform platform;
  cpudev_device device;
  cpudev_program program;
  int *out = NULL;
  if (cpudev_platform_get(1, &platform, NULL) != CPUDEV_SUCCESS ||
      cpudev_device_get(platform, CPUDEV_DEVICE_TYPE_CPU, 1, &device, NULL) != CPUDEV_SUCCESS ||
      (kernel[0] == '.'
           ? cpudev_program_load_file(device, kernel, &program)
           : cpudev_program_build(device, kernel, options, &program)) != CPUDEV_SUCCESS) {
    puts(cpudev_error_message());
    return 9;
  }
  assert_ok(cpudev_memory_allocate(device, 6 * sizeof *out, NULL, (void **)&out));
  cpudev_launch launch = {sizeof launch, .global_size = {8}, .argument_count = 1,
                          .arguments = &(cpudev_argument)CPUDEV_ARGUMENT(out)};
  assert_ok(cpudev_program_get_kernel(program, "k", &launch.kernel));
  cpudev_device_launch(device, &launch);
  cpudev_device_launch(device, &launch);
  cpudev_kernel_release(launch.kernel);
  cpudev_program_release(program);
  return cpudev_memory_free(out);
}

static void reports_fail_the_run_and_become_json(void **state) {
  (void)state;
  result run = RUN("check", "--json", "check.json", "--", "sh", "-c",
                   "\"$0\" \"$1\" && cd / && \"$0\" \"$1\"", self, overrun);
  assert_int_equal(run.status, 1);
  assert_contains(run.err, "out-of-bounds write in kernel 'k'\n");
  assert_contains(run.err, ": 4 times in 2 launches\n");
  assert_contains(run.err, "cpudev: the checks reported 1 place\n");
  const char *json = output_of(RUN("check", "--", "cat", "check.json"));
  const char *escaped = "// \\\"\\\\\\t\\u0001\xef\xbf\xbd é\"";
  const char *const parts[] = {
      "\"exit_status\": 0", "\"check\": \"bounds\"", "\"line\": 1",  escaped,
      "\"name\": \"out\"",  "\"size\": 24",          "\"count\": 8", "\"launches\": 4"};
  for (size_t i = 0; i < COUNT_OF(parts); ++i) {
    assert_contains(json, parts[i]);
  }
  output_of(RUN("check", "--json=check.json", "--", "true"));
  assert_contains(output_of(RUN("check", "--", "cat", "check.json")), "\"reports\": []");
  assert_int_equal(unlink("check.json"), 0);
}

static void a_line_without_text_is_read_from_its_file(void **state) {
  (void)state;
  output_of(RUN("check", "--", "sh", "-c", "printf 'one\\n\\n  three\\n' >check-source.txt"));
  const char *source = "#line 3 \"check-source.txt\"\n"
                       "kernel void k(global int *out) { out[6] = 1; }";
  const result run = RUN("check", "--", self, source);
  assert_contains(run.err, "check-source.txt:3: three\n");
  assert_int_equal(unlink("check-source.txt"), 0);
}

static void options_pick_the_checks(void **state) {
  (void)state;
  output_of(RUN("check", "--checks", "races,barriers", "--", self, overrun));
  output_of(RUN("check", "--", self, equal_stores));
  const result run = RUN("check", "--equal-stores", "--", self, equal_stores);
  assert_int_equal(run.status, 1);
  assert_contains(run.err, "data race");
}

static void stored_bitcode_and_constructors_are_checked(void **state) {
  (void)state;
  const char *compile = "echo \"$1\" | \"$0\" - $2 -o check-stored.so";
  output_of(RUN("check", "--", "sh", "-c", compile, COMPILER, overrun, "--embed-bitcode"));
  result run = RUN("check", "--checks=bounds", "--", self, "./check-stored.so");
  assert_int_equal(run.status, 1);
  assert_contains(run.err, "argument 'out' of 24 bytes, at offset 24");
  output_of(RUN("check", "--", "sh", "-c", compile, COMPILER, equal_stores));
  assert_complains(RUN("check", "--", self, "./check-stored.so"), 0, "'k' runs unchecked");
  assert_int_equal(unlink("check-stored.so"), 0);

  const char *constructed =
      "global int table[4], at = 4; struct S { S() { table[at] = 1; } }; global S s;"
      "kernel void k(global int *out) { out[0] = table[0]; }";
  run = RUN("check", "--", self, constructed, "-cl-std=CLC++2021");
  assert_int_equal(run.status, 9);
  assert_contains(run.out, "variable 'table' of 16 bytes, at offset 16");
}

static void the_programs_words_and_status_are_its_own(void **state) {
  (void)state;
  assert_string_equal(
      output_of(RUN("check", "--", "printf", "%s|", "[1,2]", "", "--", "--help", "$HOME", "info")),
      "[1,2]||--|--help|$HOME|info|");
  assert_int_equal(RUN("check", "--", "sh", "-c", "exit 7").status, 7);
  assert_int_equal(RUN("check", "--", "sh", "-c", "kill -KILL $$").status, 137);
  assert_complains(RUN("check", "--", "./no-such-program"), 127, "cannot run");
}

static void mistakes_are_explained(void **state) {
  (void)state;
  assert_complains(RUN("check"), 2, "a program is needed");
  assert_complains(RUN("check", "--checks", "bound", "--", "true"), 2, "not 'bound'");
  assert_complains(RUN("check", "--checks", "none", "--", "true"), 2, "not 'none'");
  assert_complains(RUN("check", "--json", "no/such/folder", "--", "echo"), 1, "cannot write");
  assert_complains(RUN_WITH("CPUDEV_CHECK=yes", "info"), 1, "CPUDEV_CHECK is \"yes\"");
}

int main(int argc, char **argv) {
  if (argc > 1) {
    return act_as_program(argv[1], argv[2]);
  }
  char *path = realpath("/proc/self/exe", NULL);
  self = path;
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(reports_fail_the_run_and_become_json),
      cmocka_unit_test(a_line_without_text_is_read_from_its_file),
      cmocka_unit_test(options_pick_the_checks),
      cmocka_unit_test(stored_bitcode_and_constructors_are_checked),
      cmocka_unit_test(the_programs_words_and_status_are_its_own),
      cmocka_unit_test(mistakes_are_explained),
  };
  const int failures = cmocka_run_group_tests(tests, NULL, NULL);
  free(path);
  return failures;
}
