/* regions LAUNCHES FLOATS: the stream as one parallel region after another. */
#include "harness/axpby.h"
#include "harness/measure.h"
#include "runtimes/runtime.h"

typedef struct {
  axpby *data;
  uint64_t length;
} stream;

static void run_regions(void *context, uint64_t repeats) {
  const stream *work = context;
  for (uint64_t i = 0; i < repeats * work->length; ++i) {
    runtime_for(work->data->count, axpby_range, work->data);
  }
}

int main(int argc, char **argv) {
  stream work = {axpby_create(bench_number_argument(argc, argv, 2)),
                 bench_number_argument(argc, argv, 1)};
  runtime_start();
  axpby_check(work.data, bench_time("time", run_regions, &work) * work.length);
  return 0;
}
