/* start PROGRAM: the time from starting a build of answer.c to its answer, and its memory. */
#include "harness/measure.h"
#include "harness/process.h"

#include <stdlib.h>

static void run(const char *program) {
  const bench_child child = bench_run((const char *[]){program, NULL});
  char *rest = NULL;
  bench_report("time", (double)(strtoull(child.output, &rest, 10) - child.started_ns));
  bench_report("memory", strtod(rest, NULL));
}

int main(int argc, char **argv) {
  const uint64_t deadline = bench_now_ns() + bench_budget_ns();
  do {
    run(bench_argument(argc, argv, 1));
  } while (bench_now_ns() < deadline);
  return 0;
}
