/* cpudev peak. The command checks its own kernels, so a run that succeeds had right results. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/cpudev/run.h"

#define BRIEFLY "peak", "--time=1", "--size=2"

/* What follows the last of the keys, each of which is sought after the one before. */
#define AT(json, ...) value_at((json), (const char *[]){__VA_ARGS__, NULL})
#define NUMBER_AT(...) strtod(AT(__VA_ARGS__), NULL)
#define assert_json_null(value) assert_memory_equal((value), "null", 4)

static const char *value_at(const char *json, const char *const *keys) {
  for (; *keys != NULL; ++keys) {
    char quoted[64];
    const int length = snprintf(quoted, sizeof quoted, "\"%s\": ", *keys);
    assert_contains(json, quoted);
    json = strstr(json, quoted) + length;
  }
  return json;
}

static char folder[] = "/tmp/cpudev peak XXXXXX";

static int enter_folder(void **state) {
  (void)state;
  return mkdtemp(folder) != NULL ? chdir(folder) : -1;
}

static int remove_folder(void **state) {
  (void)state;
  unlink("machine.xml");
  unlink("roof line.svg");
  return rmdir(folder);
}

static void write_file(const char *path, const char *text) {
  const int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
  assert_int_equal(write(file, text, strlen(text)), strlen(text));
  close(file);
}

static const char *read_file(const char *path) {
  static char text[1 << 16];
  const int file = open(path, O_RDONLY);
  const ssize_t size = read(file, text, sizeof text - 1);
  close(file);
  assert_in_range(size, 1, sizeof text - 2);
  text[size > 0 ? size : 0] = '\0';
  return text;
}

static void json_holds_every_figure(void **state) {
  (void)state;
  const bool has_half = strcmp(output_of(RUN("info", "native_vector_width_half")), "0\n") != 0;
  const char *json = output_of(RUN(BRIEFLY, "--json"));
  assert_int_equal(json[0], '{');
  const char *const summary[] = {"fp32_gflops", "fp64_gflops", "memory_gbps", "launch_us"};
  for (size_t i = 0; i < COUNT_OF(summary); ++i) {
    assert_true(NUMBER_AT(json, "summary", summary[i]) > 0);
  }
  const char *const rates[][2] = {
      {"float", "width 1"}, {"double", "width 2"}, {"int", "width 16"}, {"memory", "width 8"},
      {"memory", "triad"},  {"transfer", "read"},  {"transfer", "fill"}};
  for (size_t i = 0; i < COUNT_OF(rates); ++i) {
    const char *figure = AT(json, "tests", rates[i][0], rates[i][1], "all_threads");
    assert_true(NUMBER_AT(figure, "best") >= NUMBER_AT(figure, "median"));
    assert_true(NUMBER_AT(figure, "median") >= NUMBER_AT(figure, "worst"));
    assert_true(NUMBER_AT(figure, "worst") > 0);
    assert_true(NUMBER_AT(figure, "repeats") >= 3);
  }
  assert_true(NUMBER_AT(json, "fp32_gflops") >=
              NUMBER_AT(json, "float", "width 4", "all_threads", "best"));
  const char *latency = AT(json, "launch", "round trip", "one_thread");
  assert_true(NUMBER_AT(latency, "best") <= NUMBER_AT(latency, "worst"));
  assert_int_equal(strstr(json, "this CPU has no half-precision") == NULL, has_half);
}

static void flags_choose_what_is_measured(void **state) {
  (void)state;
  const char *json = output_of(RUN(BRIEFLY, "-j", "-t", " Launch, DOUBLE", "-w4", "--clock=Event"));
  assert_contains(json, "\"clock\": \"event\"");
  assert_true(NUMBER_AT(json, "double", "width 4", "one_thread", "best") > 0);
  assert_json_null(AT(json, "fp32_gflops"));
  assert_null(strstr(json, "width 8"));
  assert_null(strstr(json, "\"memory\""));
}

static void the_baseline_kernels_are_right_too(void **state) {
  (void)state;
#if defined(__x86_64__)
  const char *setting = "CPUDEV_MAX_ISA=x86-64";
#elif defined(__aarch64__)
  const char *setting = "CPUDEV_MAX_ISA=aarch64";
#else
  const char *setting = NULL;
#endif
  const char *text = output_of(RUN_WITH(setting, BRIEFLY, "-t", "float,half,int,memory", "-w16"));
  assert_contains(text, "float, GFLOPS");
  assert_contains(text, "Not measured: this CPU has no half-precision arithmetic.");
  assert_null(strchr(text, '\033'));
}

static void mistakes_are_reported_before_measuring(void **state) {
  (void)state;
  assert_complains(RUN("peak", "--tests=flaot"), 2, "did you mean 'float'?");
  assert_complains(RUN("peak", "--tests=float,"), 2, "unknown test ''");
  assert_complains(RUN("peak", "--clock=sun"), 2, "wall, event");
  assert_complains(RUN("peak", "--width=3"), 2, "1, 2, 4, 8, 16");
  assert_complains(RUN("peak", "--time=0"), 2, "--time takes");
  assert_complains(RUN("peak", "--size=1G"), 2, "--size takes");
  assert_complains(RUN("peak", "--size=99999999999"), 2, "--size takes");
  assert_complains(RUN("peak", "--partition=nuam"), 2, "did you mean 'numa'?");
  assert_complains(RUN("peak", "--tests=int,memory", "--svg=a.svg"), 2, "--svg needs");
  assert_complains(RUN("peak", "--svg=missing/a.svg"), 1, "'missing/a.svg': No such file");
  assert_complains(RUN("peak", "--svg=."), 1, "Is a directory");
}

static void a_lost_picture_is_a_failure(void **state) {
  (void)state;
  const result run = RUN(BRIEFLY, "-tfloat,memory", "-w4", "--svg=/dev/full");
  assert_contains(run.err, "No space left");
  assert_contains(run.out, "triad");
  assert_int_equal(run.status, 1);
}

static void buffers_shrink_to_fit_the_memory(void **state) {
  (void)state;
  const char *json = output_of(RUN_WITH("HWLOC_SYNTHETIC=numa:1(memory=16MiB) pu:1", "peak", "-j",
                                        "--time=1", "-tmemory", "-w16"));
  assert_contains(json, "shrank from 512 MiB to 8 MiB");
  assert_int_equal(NUMBER_AT(json, "width 16", "bytes"), 8 << 20);
}

static void cache_sizes_come_from_the_topology(void **state) {
  (void)state;
  const char *json = output_of(
      RUN_WITH("HWLOC_SYNTHETIC=l3:1(size=128KiB) l2:1(size=256KiB) l1d:1(size=48KiB) pu:1",
               BRIEFLY, "-j", "-tcache"));
  assert_int_equal(NUMBER_AT(json, "L1", "bytes"), 24 << 10);
  assert_int_equal(NUMBER_AT(json, "L2", "bytes"), 128 << 10);
  assert_json_null(AT(json, "L3", "one_thread"));
  assert_contains(output_of(RUN_WITH("HWLOC_SYNTHETIC=pu:1", BRIEFLY, "-tcache")), "Not measured");
}

static void each_part_is_measured(void **state) {
  (void)state;
  if (strcmp(output_of(RUN("info", "max_compute_units")), "1\n") == 0) {
    skip();
  }
  const char *json = output_of(RUN(BRIEFLY, "-j", "-tfloat", "-w4", "--partition=equally=1"));
  assert_int_equal(NUMBER_AT(json, "sub_devices", "threads"), 1);
  assert_true(NUMBER_AT(json, "sub_devices", "summary", "summary", "fp32_gflops") > 0);
}

static void a_name_stays_text(void **state) {
  (void)state;
#define SETS "cpuset=\"0x1\" complete_cpuset=\"0x1\" nodeset=\"0x1\" complete_nodeset=\"0x1\""
  write_file("machine.xml",
             "<topology version=\"2.0\">\n<object type=\"Machine\" os_index=\"0\" " SETS ">\n"
             "<object type=\"NUMANode\" os_index=\"0\" " SETS "/>\n"
             "<object type=\"Package\" os_index=\"0\" " SETS ">\n"
             "<info name=\"CPUModel\" value=\"&lt;b&gt; &amp; &quot;{}&quot;&#10;\xff\"/>\n"
             "<object type=\"PU\" os_index=\"0\" " SETS "/>\n</object>\n</object>\n</topology>\n");
  /* Only hwloc's own parser lets a byte through that is not UTF-8. */
  setenv("HWLOC_LIBXML", "0", 1);
  const char *json = output_of(RUN_WITH("HWLOC_XMLFILE=machine.xml", BRIEFLY, "-j", "-w4",
                                        "-tfloat,memory", "--svg", "roof line.svg"));
  assert_contains(json, "\"<b> & \\\"{}\\\"\\n\xef\xbf\xbd\"");
  const char *svg = read_file("roof line.svg");
  assert_contains(svg, ">Roofline of &#60;b&#62; &#38; \"{}\"\\x0a\\xff</text>");
  assert_contains(svg, ">memory</text>");
  assert_null(strstr(svg, "nan"));
  assert_contains(output_of(RUN_WITH("HWLOC_XMLFILE=machine.xml", BRIEFLY, "-tlaunch")),
                  "<b> & \"{}\"\\x0a");
}

/* Left alone, this run would outlast the test's timeout. */
static void an_interrupt_ends_it_and_spares_the_old_picture(void **state) {
  (void)state;
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
  if (terminal == -1) {
    skip();
  }
  assert_int_equal(grantpt(terminal) | unlockpt(terminal), 0);
  write_file("roof line.svg", "old");
  const int screen = open(ptsname(terminal), O_WRONLY | O_NOCTTY | O_CLOEXEC);
  if (screen == -1) {
    fail_msg("cannot open the terminal");
    return;
  }
  const pid_t child = fork();
  if (child == 0) {
    signal(SIGINT, SIG_DFL);
    dup2(screen, STDOUT_FILENO);
    dup2(screen, STDERR_FILENO);
    execle(COMMAND, "cpudev", "peak", "--time=10000", "--svg=roof line.svg", (char *)NULL,
           (char *[]){"TERM=xterm", NULL});
    _exit(127);
  }
  close(screen);

  char seen[4096] = "";
  size_t size = 0;
  while (strstr(seen, "] float, width 1, 1 thread") == NULL) {
    const ssize_t more = read(terminal, seen + size, sizeof seen - 1 - size);
    assert_true(more > 0);
    size += (size_t)more;
  }
  assert_int_equal(kill(child, SIGINT), 0);
  int status = 0;
  assert_int_equal(waitpid(child, &status, 0), child);
  close(terminal);
  assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
  assert_contains(seen, "float, GFLOPS");
  assert_string_equal(read_file("roof line.svg"), "old");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(json_holds_every_figure),
      cmocka_unit_test(flags_choose_what_is_measured),
      cmocka_unit_test(the_baseline_kernels_are_right_too),
      cmocka_unit_test(mistakes_are_reported_before_measuring),
      cmocka_unit_test(a_lost_picture_is_a_failure),
      cmocka_unit_test(buffers_shrink_to_fit_the_memory),
      cmocka_unit_test(cache_sizes_come_from_the_topology),
      cmocka_unit_test(each_part_is_measured),
      cmocka_unit_test(a_name_stays_text),
      cmocka_unit_test(an_interrupt_ends_it_and_spares_the_old_picture),
  };
  return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
