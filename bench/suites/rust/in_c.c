/* rust_in_c loop|kernel|queue FLOATS: what src/main.rs does, in C. */
#include <string.h>

#include "harness/commands.h"

typedef struct {
  axpby *data;
  cpudev_device device;
  cpudev_queue queue;
  const cpudev_launch *launch;
} subject;

static void run_loop(void *context, uint64_t repeats) {
  const subject *work = context;
  for (uint64_t i = 0; i < repeats; ++i) {
    bench_check(cpudev_parallel_for(work->device, work->data->count, 0, axpby_range, work->data));
  }
}

static void run_kernel(void *context, uint64_t repeats) {
  const subject *work = context;
  for (uint64_t i = 0; i < repeats; ++i) {
    bench_check(cpudev_device_launch(work->device, work->launch));
  }
}

static void run_queue(void *context, uint64_t repeats) {
  const subject *work = context;
  for (uint64_t i = 0; i < repeats; ++i) {
    submit_and_wait(work->queue, work->launch);
  }
}

int main(int argc, char **argv) {
  const char *way = bench_argument(argc, argv, 1);
  axpby *data = axpby_create(bench_number_argument(argc, argv, 2));
  subject work = {data, bench_device(), bench_queue(0), axpby_launch(data)};
  bench_work_fn run = run_loop;
  if (strcmp(way, "loop") != 0) {
    run = strcmp(way, "kernel") == 0 ? run_kernel : run_queue;
  }
  axpby_check(data, bench_time("time", run, &work));
  return 0;
}
