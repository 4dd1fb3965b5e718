/* stream LAUNCHES FLOATS in-order|wait-lists: launches that each follow the last, then one wait. */
#include <string.h>

#include "harness/commands.h"

typedef struct {
  cpudev_queue queue;
  const cpudev_launch *launch;
  uint64_t length;
} stream;

static void run_in_order(void *context, uint64_t repeats) {
  const stream *work = context;
  for (uint64_t i = 0; i < repeats; ++i) {
    submit_many(work->queue, work->launch, work->length);
    bench_check(cpudev_queue_finish(work->queue));
  }
}

static void run_with_wait_lists(void *context, uint64_t repeats) {
  const stream *work = context;
  for (uint64_t i = 0; i < repeats; ++i) {
    cpudev_event last;
    bench_check(cpudev_queue_launch(work->queue, work->launch, 0, NULL, &last));
    for (uint64_t link = 1; link < work->length; ++link) {
      const cpudev_event previous = last;
      bench_check(cpudev_queue_launch(work->queue, work->launch, 1, &previous, &last));
      bench_check(cpudev_event_release(previous));
    }
    bench_check(cpudev_event_wait(last));
    bench_check(cpudev_event_release(last));
  }
}

int main(int argc, char **argv) {
  axpby *data = axpby_create(bench_number_argument(argc, argv, 2));
  const int in_order = strcmp(bench_argument(argc, argv, 3), "in-order") == 0;
  stream work = {bench_queue(in_order ? 0 : CPUDEV_QUEUE_OUT_OF_ORDER), axpby_launch(data),
                 bench_number_argument(argc, argv, 1)};
  const uint64_t streams = bench_time("time", in_order ? run_in_order : run_with_wait_lists, &work);
  axpby_check(data, streams * work.length);
  return 0;
}
