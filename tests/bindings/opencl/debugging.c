/* Kernels under gdb and Valgrind. The program that those run is this one, with arguments. */
#include "compiler/kernels/support.h"
#include "support.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#define SOURCE CC_TESTS_DIR "/debugged.cl"

enum { items = 16, group_items = 8 };

static char self[PATH_MAX];
static char source[4096];

static void read_source(void) {
  const int file = open(SOURCE, O_RDONLY);
  if (file < 0) {
    abort();
  }
  assert_in_range(read(file, source, sizeof source), 1, sizeof source - 1);
  close(file);
}

/* Prints the device's version, the kernel's results, and the files of the cache that it maps. */
static int run_kernel(const char *name, const char *options) {
  start_opencl(NULL);
  cl_program program = make_program(source);
  assert_works(clBuildProgram(program, 0, NULL, options, NULL, NULL));
  cl_kernel kernel = make_kernel(program, name);
  cl_int data[items];
  for (int i = 0; i < items; ++i) {
    data[i] = i;
  }
  cl_mem buffer = make_buffer(sizeof data, data);
  assert_works(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
  assert_works(clSetKernelArg(kernel, 1, sizeof(cl_int), &(cl_int){7}));
  assert_works(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){items},
                                      &(size_t){group_items}, 0, NULL, NULL));
  read_buffer(buffer, sizeof data, data);
  printf("version: %s.\n", TEXT(clGetDeviceInfo, device, CL_DEVICE_VERSION));
  printf("results: %d %d %d.\n", data[5], data[6], data[13]);
  FILE *maps = fopen("/proc/self/maps", "r");
  for (char line[PATH_MAX + 100]; fgets(line, sizeof line, maps) != NULL;) {
    if (strstr(line, ".cpudev\n") != NULL) {
      fputs(line, stdout);
    }
  }
  fclose(maps);
  assert_works(clReleaseMemObject(buffer));
  assert_works(clReleaseKernel(kernel));
  assert_works(clReleaseProgram(program));
  return stop_opencl(NULL);
}

static void skip_without(bool is_there, const char *what) {
  if (!is_there) {
    print_message("This test needs %s.\n", what);
    skip();
  }
}

static int line_of(const char *comment) {
  char ending[100];
  snprintf(ending, sizeof ending, "// %s\n", comment);
  const char *place = strstr(source, ending);
  assert_non_null(place);
  int line = 1;
  for (const char *each = source; each < place; ++each) {
    line += *each == '\n';
  }
  return line;
}

/* Runs `commands`, in which "%d" stands for the line that has `comment`. Returns gdb's output. */
static const char *debug(const char *setting, const char *kernel, const char *options,
                         const char *comment, const char *commands) {
  const char *place = strstr(commands, "%d");
  assert_non_null(place);
  char script[1000];
  snprintf(script, sizeof script,
           "set breakpoint pending on\nset filename-display basename\n%.*s%d%s",
           (int)(place - commands), commands, line_of(comment), place + 2);
  write_text("script", script);
  /* The C library's own debug information would take most of the time. */
  const outcome run =
      RUN("env", setting, "CPUDEV_NUM_THREADS=1", "gdb", "-nx", "-batch", "-iex",
          "set debug-file-directory .", "-x", "script", "--args", self, kernel, options);
  skip_without(run.status != 127, "gdb");
  skip_without(strstr(run.err, "ptrace") == NULL, "the right to trace a child");
  if (run.status != 0 || strstr(run.err, "BFD") != NULL) {
    fail_msg("%s%s", run.out, run.err);
  }
  return run.out;
}

static void assert_in_order(const char *text, const char *const *parts) {
  for (const char *rest = text; *parts != NULL; ++parts) {
    rest = strstr(rest, *parts);
    if (rest == NULL) {
      fputs(text, stderr);
      fail_msg("\"%s\" is missing or too early", *parts);
      return;
    }
    rest += strlen(*parts);
  }
}

#define IN_ORDER(text, ...) assert_in_order(text, (const char *[]){__VA_ARGS__, NULL})

static void gdb_shows_one_work_item_and_steps_through_a_helper(void **state) {
  (void)state;
  const char *out = debug("CPUDEV_DEBUG=0", "plain", "-cl-std=CL3.0 -g -cl-opt-disable", "call",
                          "break program.cl:%d if global_id.x == 13\n"
                          "run\ninfo args\nprint local_id\nprint group_id.x\nprint vector\n"
                          "print sample\nprint pair\nprint data[12]@2\nprint launches\n"
                          "print primes\nstep\nnext\ninfo locals\nbacktrace 2\nfinish\nnext\n"
                          "set var result = 1000\ncontinue\n");
  IN_ORDER(out, "Breakpoint 1, plain (data=0x", "int result = scaled(", "factor = 7",
           "{x = 5, y = 0, z = 0}", "= 1\n", "{13, 1, 2, 3}", "{count = 13, weight = 0.5}",
           "{13, -13}", "{152, 13}", "= 41\n", "{2, 3, 5}", "scaled (value=13, factor=7)",
           "int product", "// in helper", "product = 91", "#0  scaled (value=13, factor=7)",
           " in plain (data=0x", "// after call", "results: 92 6 1068.");
}

static void the_setting_makes_any_build_stop_at_its_first_launch(void **state) {
  (void)state;
  const char *out = debug("CPUDEV_DEBUG=1", "plain", "-cl-std=CL3.0 -O2 -g0", "early return",
                          "tbreak plain\nbreak program.cl:%d\nrun\nprint global_id\n"
                          "continue\nprint i\ncontinue\n");
  IN_ORDER(out, "breakpoint 1, plain (data=0x", "factor=7)", "int i = get_global_id(0);",
           "{x = 0, y = 0, z = 0}", "// early return", "= 6\n", " debug.", "results: 92 6 162.");
}

static void gdb_reads_code_that_runs_from_memory(void **state) {
  (void)state;
  const char *out = debug("CPUDEV_CACHE_MB=0", "plain", "-cl-std=CL3.0 -g -cl-opt-disable",
                          "in helper", "break scaled\nrun\nadvance %d\nbacktrace 2\n");
  IN_ORDER(out, "#0  scaled (value=0, factor=7)", " in plain (data=0x", "factor=7)");
}

static void variables_outlive_barriers(void **state) {
  (void)state;
  const char *out = debug(
      "CPUDEV_DEBUG=1", "with_barriers", "-cl-std=CL3.0", "in helper after barrier",
      "break program.cl:%d if global_id.x == 13\nrun\nprint local_id\nprint __local_id.x\n"
      "backtrace 2\nup\nprint tile\nprint kept\n"
      "break scaled if global_id.x == 13 && value == 1\ncontinue\nup\ninfo locals\ncontinue\n");
  IN_ORDER(out, "= 5\n", "= 5\n", "#0  exchanged (tile=0x", "mine=13)", "with_barriers (data=0x",
           "factor=7)", "{8, 9, 10, 11, 12, 13, 14, 15}", "{13, 7}", "scaled (value=1, factor=7)",
           "// after barrier", "round = 1", "i = 13", "sum = 12", "results: 21 20 29.");
}

static void a_breakpoint_on_the_kernel_follows_one_work_item_past_barriers(void **state) {
  (void)state;
  const char *out =
      debug("CPUDEV_DEBUG=1", "with_barriers", "-cl-std=CL3.0", "barrier in loop",
            "break with_barriers if global_id.x == 9\nrun\ncontinue\nprint kept\n"
            "advance %d\nprint sum\ncontinue\nprint round\ncontinue\nprint round\ncontinue\n");
  IN_ORDER(out, "int i =", "int sum =", "{9, 7}", "// barrier in loop", "= 14\n",
           "// after barrier", "= 0\n", "// after barrier", "= 1\n", "results: ");
}

static void a_sub_group_shows_a_value_for_each_lane(void **state) {
  (void)state;
  const char *out =
      debug("CPUDEV_DEBUG=1", "with_sub_groups", "-cl-std=CL3.0", "after reduction",
            "break program.cl:%d if global_id[0].x == 12\nrun\nprint i\n"
            "print shared\nprint local_id[1]\nbreak scaled\ncontinue\ndelete\ncontinue\n");
  IN_ORDER(out, "{12, 13, 14, 15}", "= 7\n", "{x = 5, y = 0, z = 0}",
           "scaled (value=", "results: 157 157 380.");
}

static void only_a_profiled_run_maps_the_files_of_the_cache(void **state) {
  (void)state;
  const char *out = assert_quiet(RUN(self, "plain", "-cl-std=CL3.0"));
  assert_lacks(out, ".cpudev\n");
  assert_lacks(out, " debug.");
  static const char *const settings[] = {"CPUDEV_PROFILE=1", "PERF_BUILDID_DIR=/"};
  for (size_t i = 0; i < COUNT_OF(settings); ++i) {
    assert_has(assert_quiet(RUN("env", settings[i], self, "plain", "-cl-std=CL3.0")), ".cpudev\n");
  }
}

static void valgrind_finds_no_error(void **state) {
  (void)state;
  const outcome run = RUN("env", "CPUDEV_DEBUG=1", "valgrind", "-q", "--error-exitcode=9", self,
                          "with_barriers", "-cl-std=CL3.0");
  skip_without(run.status != 127, "Valgrind");
  assert_has(assert_quiet(run), "results: 21 20 29.");
}

int main(int count, char **arguments) {
  read_source();
  if (count == 3) {
    return run_kernel(arguments[1], arguments[2]);
  }
  assert_non_null(realpath("/proc/self/exe", self));
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(gdb_shows_one_work_item_and_steps_through_a_helper),
      cmocka_unit_test(the_setting_makes_any_build_stop_at_its_first_launch),
      cmocka_unit_test(gdb_reads_code_that_runs_from_memory),
      cmocka_unit_test(variables_outlive_barriers),
      cmocka_unit_test(a_breakpoint_on_the_kernel_follows_one_work_item_past_barriers),
      cmocka_unit_test(a_sub_group_shows_a_value_for_each_lane),
      cmocka_unit_test(only_a_profiled_run_maps_the_files_of_the_cache),
      cmocka_unit_test(valgrind_finds_no_error),
  };
  return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
