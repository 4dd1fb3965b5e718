/* How many times as long discovery takes for 2000 synthetic CPUs as for 200. */
#include "discover.h"
#include "harness/measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CPUS_IN_PACKAGE = 100 };

/* Discovery happens once in a process, so each measurement gets a new one. */
static double time_in_child(uint32_t packages, uint64_t *shared_ns) {
  char machine[64];
  snprintf(machine, sizeof machine, "package:%u [numa] l3:5 l2:10 l1d:1 core:1 pu:2", packages);
  setenv("HWLOC_SYNTHETIC", machine, 1);
  const pid_t child = fork();
  if (child == 0) {
    const uint64_t start = bench_now_ns();
    const uint32_t cpus = discover_and_split();
    *shared_ns = bench_now_ns() - start;
    _exit(cpus != packages * CPUS_IN_PACKAGE);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child || status != 0) {
    bench_fail("discovery of \"%s\" failed", machine);
  }
  return (double)*shared_ns;
}

int main(void) {
  uint64_t *shared_ns =
      mmap(NULL, sizeof *shared_ns, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared_ns == MAP_FAILED) {
    bench_fail("out of memory");
  }
  const uint64_t deadline = bench_now_ns() + bench_budget_ns();
  do {
    const double small = time_in_child(2, shared_ns);
    const double large = time_in_child(20, shared_ns);
    bench_report("growth", large / small);
    bench_report("time", large);
    fflush(stdout);
  } while (bench_now_ns() < deadline);
  return 0;
}
