/* The time and the most memory that `clinfo -l` takes. */
#include "harness/measure.h"

#include <spawn.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void list_devices(void) {
  int ends[2];
  posix_spawn_file_actions_t actions;
  if (pipe(ends) != 0) {
    bench_fail("cannot make a pipe");
  }
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);

  char *const arguments[] = {"clinfo", "-l", NULL};
  struct rusage usage;
  pid_t child = 0;
  int status = 0;
  const uint64_t start = bench_now_ns();
  if (posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ) != 0 ||
      wait4(child, &status, 0, &usage) != child || status != 0) {
    bench_fail("clinfo failed");
  }
  bench_report("time", (double)(bench_now_ns() - start));
  bench_report("memory", (double)usage.ru_maxrss * 1024);

  char output[1024] = "";
  close(ends[1]);
  if (read(ends[0], output, sizeof output - 1) <= 0 || strstr(output, "Device #0") == NULL) {
    bench_fail("clinfo listed no device");
  }
  close(ends[0]);
  posix_spawn_file_actions_destroy(&actions);
}

int main(void) {
  const uint64_t deadline = bench_now_ns() + bench_budget_ns();
  do {
    list_devices();
  } while (bench_now_ns() < deadline);
  return 0;
}
