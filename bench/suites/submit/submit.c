/* submit event|finish|profiling: submits an empty kernel and waits for it. */
#include <string.h>

#include "harness/commands.h"

typedef struct {
  cpudev_queue queue;
  const cpudev_launch *launch;
} submission;

static void wait_for_event(void *context, uint64_t repeats) {
  const submission *work = context;
  for (uint64_t i = 0; i < repeats; ++i) {
    submit_and_wait(work->queue, work->launch);
  }
}

static void wait_for_queue(void *context, uint64_t repeats) {
  const submission *work = context;
  for (uint64_t i = 0; i < repeats; ++i) {
    submit_many(work->queue, work->launch, 1);
    bench_check(cpudev_queue_finish(work->queue));
  }
}

int main(int argc, char **argv) {
  const char *way = bench_argument(argc, argv, 1);
  uint64_t *calls = bench_allocate(sizeof *calls);
  submission work = {bench_queue(strcmp(way, "profiling") == 0 ? CPUDEV_QUEUE_PROFILING : 0),
                     empty_launch(calls)};
  const uint64_t launches =
      bench_time("time", strcmp(way, "finish") == 0 ? wait_for_queue : wait_for_event, &work);
  if (*calls != launches) {
    bench_fail("the kernel did not run once for each launch");
  }
  return 0;
}
