/* The command line, exit codes and output streams. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tools/cpudev/run.h"

static void help_and_version_succeed(void **state) {
  (void)state;
  assert_contains(output_of(RUN("--help")), "select");
  assert_contains(output_of(RUN("info", "--help")), "equally=N");
  assert_contains(output_of(RUN("help", "INFO")), "equally=N");
  assert_contains(output_of(RUN("help")), "inspect");
  char version[64];
  snprintf(version, sizeof version, "cpudev %d.%d.%d\n", CPUDEV_VERSION_MAJOR, CPUDEV_VERSION_MINOR,
           CPUDEV_VERSION_PATCH);
  assert_string_equal(output_of(RUN("--version")), version);
}

static void mistakes_are_explained(void **state) {
  (void)state;
  assert_complains(RUN(NULL), 2, "a command is needed");
  assert_complains(RUN("inof"), 2, "did you mean 'info'?");
  assert_complains(RUN("help", "inof"), 2, "did you mean 'info'?");
  assert_complains(RUN("zzzzzzzz"), 2, "unknown command 'zzzzzzzz'\n");
  assert_complains(RUN("--verison"), 2, "did you mean '--version'?");
  assert_complains(RUN("info", "--jsno"), 2, "did you mean '--json'?");
  assert_complains(RUN("info", "name", "vendor"), 2, "unexpected argument 'vendor'");
  assert_complains(RUN("info", "name", "--all"), 2, "either");
  assert_complains(RUN("select"), 2, "CANDIDATE");
  assert_complains(RUN_WITH("CPUDEV_NUM_THREADS=many", "info"), 1, "CPUDEV_NUM_THREADS");
}

static void lost_output_is_a_failure(void **state) {
  (void)state;
  const int full = open("/dev/full", O_WRONLY | O_CLOEXEC);
  assert_int_not_equal(full, -1);
  assert_complains(RUN_TO(NULL, full, "--version"), 1, "cannot write");
  assert_complains(RUN_TO(NULL, full, "info", "--json"), 1, "No space left");
  close(full);

  int ends[2];
  assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
  close(ends[0]);
  signal(SIGPIPE, SIG_IGN);
  assert_complains(RUN_TO(NULL, ends[1], "info"), 1, "Broken pipe");
  signal(SIGPIPE, SIG_DFL);
  assert_int_equal(RUN_TO(NULL, ends[1], "info").status, 128 + SIGPIPE);
  close(ends[1]);
}

static bool is_coloured_on_a_terminal(const char *setting) {
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
  if (terminal == -1) {
    skip();
  }
  assert_int_equal(grantpt(terminal) | unlockpt(terminal), 0);
  char name[64];
  assert_int_equal(ptsname_r(terminal, name, sizeof name), 0);
  const int screen = open(name, O_WRONLY | O_NOCTTY);
  assert_int_equal(RUN_TO(setting, screen, "select", "native_cpu").status, 0);
  char first = 0;
  assert_int_equal(read(terminal, &first, 1), 1);
  close(screen);
  close(terminal);
  return first == '\033';
}

static void only_a_willing_terminal_gets_colour(void **state) {
  (void)state;
  assert_null(strchr(output_of(RUN("info")), '\033'));
  assert_true(is_coloured_on_a_terminal("NO_COLOR="));
  assert_false(is_coloured_on_a_terminal("NO_COLOR=1"));
  assert_false(is_coloured_on_a_terminal("TERM=dumb"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(help_and_version_succeed),
      cmocka_unit_test(mistakes_are_explained),
      cmocka_unit_test(lost_output_is_a_failure),
      cmocka_unit_test(only_a_willing_terminal_gets_colour),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
