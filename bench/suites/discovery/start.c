/* start PROGRAM: the time from starting a build of answer.c to its answer, and its memory. */
#include "harness/measure.h"

#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void run(const char *program) {
  int ends[2];
  posix_spawn_file_actions_t actions;
  if (pipe(ends) != 0) {
    bench_fail("cannot make a pipe");
  }
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);

  char *const arguments[] = {(char *)program, NULL};
  char output[64] = "";
  pid_t child = 0;
  int status = 0;
  const uint64_t start = bench_now_ns();
  if (posix_spawn(&child, program, &actions, NULL, arguments, environ) != 0 ||
      waitpid(child, &status, 0) != child || status != 0 ||
      read(ends[0], output, sizeof output - 1) <= 0) {
    bench_fail("%s failed", program);
  }
  char *rest = NULL;
  bench_report("time", (double)(strtoull(output, &rest, 10) - start));
  bench_report("memory", strtod(rest, NULL));

  posix_spawn_file_actions_destroy(&actions);
  close(ends[0]);
  close(ends[1]);
}

int main(int argc, char **argv) {
  const uint64_t deadline = bench_now_ns() + bench_budget_ns();
  do {
    run(bench_argument(argc, argv, 1));
  } while (bench_now_ns() < deadline);
  return 0;
}
