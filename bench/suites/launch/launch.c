/* launch FLOATS: blocking launches, back to back. */
#include "harness/axpby.h"
#include "harness/measure.h"
#include "runtimes/runtime.h"

static void launch(void *context, uint64_t repeats) {
  axpby *data = context;
  for (uint64_t i = 0; i < repeats; ++i) {
    runtime_for(data->count, axpby_range, data);
  }
}

int main(int argc, char **argv) {
  axpby *data = axpby_create(bench_number_argument(argc, argv, 1));
  runtime_start();
  axpby_check(data, bench_time("time", launch, data));
  return 0;
}
