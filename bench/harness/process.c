#include "harness/process.h"

#include "harness/measure.h"

#include <inttypes.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

bench_child bench_run(const char *const *arguments) {
  int ends[2];
  posix_spawn_file_actions_t actions;
  if (pipe(ends) != 0) {
    bench_fail("cannot make a pipe");
  }
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);

  struct rusage usage;
  pid_t id = 0;
  int status = 0;
  bench_child child = {0};
  child.started_ns = bench_now_ns();
  if (posix_spawnp(&id, arguments[0], &actions, NULL, (char *const *)arguments, environ) != 0 ||
      wait4(id, &status, 0, &usage) != id || status != 0) {
    bench_fail("%s failed", arguments[0]);
  }
  child.ended_ns = bench_now_ns();
  child.peak_bytes = (uint64_t)usage.ru_maxrss * 1024;

  close(ends[1]);
  if (read(ends[0], child.output, sizeof child.output - 1) <= 0) {
    bench_fail("%s printed nothing", arguments[0]);
  }
  close(ends[0]);
  posix_spawn_file_actions_destroy(&actions);
  return child;
}

/* The number in the line of /proc/self/status that `format` matches. */
static uint64_t status_number(const char *format) {
  FILE *status = fopen("/proc/self/status", "r");
  if (status == NULL) {
    bench_fail("cannot read /proc/self/status");
  }
  char line[256];
  uint64_t number = 0;
  while (fgets(line, sizeof line, status) != NULL && sscanf(line, format, &number) != 1) {
  }
  fclose(status);
  if (number == 0) {
    bench_fail("/proc/self/status has no line like '%s'", format);
  }
  return number;
}

uint64_t bench_peak_bytes(void) { return status_number("VmHWM: %" SCNu64) * 1024; }

uint64_t bench_thread_count(void) { return status_number("Threads: %" SCNu64); }
