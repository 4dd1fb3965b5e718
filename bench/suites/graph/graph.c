/* graph KERNELS FLOATS replay|resubmit: runs a chain of kernels, and waits for it. */
#include <string.h>

#include "harness/commands.h"

typedef struct {
  cpudev_queue queue;
  const cpudev_launch *launch;
  uint64_t length;
  cpudev_graph graph;
} chain;

static void record(chain *work) {
  bench_check(cpudev_graph_create(&work->graph));
  const cpudev_queue_options options = {.struct_size = sizeof options, .record_into = work->graph};
  cpudev_queue recorder;
  bench_check(cpudev_queue_create(bench_device(), &options, &recorder));
  submit_many(recorder, work->launch, work->length);
  bench_check(cpudev_queue_release(recorder));
  bench_check(cpudev_graph_finalize(work->graph));
}

static void replay(void *context, uint64_t repeats) {
  const chain *work = context;
  for (uint64_t i = 0; i < repeats; ++i) {
    bench_check(cpudev_queue_replay(work->queue, work->graph, 0, NULL, NULL));
    bench_check(cpudev_queue_finish(work->queue));
  }
}

static void resubmit(void *context, uint64_t repeats) {
  const chain *work = context;
  for (uint64_t i = 0; i < repeats; ++i) {
    submit_many(work->queue, work->launch, work->length);
    bench_check(cpudev_queue_finish(work->queue));
  }
}

int main(int argc, char **argv) {
  axpby *data = axpby_create(bench_number_argument(argc, argv, 2));
  chain work = {.queue = bench_queue(0),
                .launch = axpby_launch(data),
                .length = bench_number_argument(argc, argv, 1)};
  record(&work);
  const int replaying = strcmp(bench_argument(argc, argv, 3), "replay") == 0;
  axpby_check(data, bench_time("time", replaying ? replay : resubmit, &work) * work.length);
  return 0;
}
