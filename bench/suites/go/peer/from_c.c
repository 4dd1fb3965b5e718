/* go_from_c blocking|queued FLOATS STEM: the Go program's launches of the same kernel, from C. */
#include <string.h>

#include "harness/axpby.h"
#include "harness/device.h"

typedef struct {
  cpudev_device device;
  cpudev_queue queue;
  cpudev_launch launch;
} work;

static void blocking(void *context, uint64_t repeats) {
  const work *w = context;
  for (uint64_t i = 0; i < repeats; ++i) {
    bench_check(cpudev_device_launch(w->device, &w->launch));
  }
}

static void queued(void *context, uint64_t repeats) {
  const work *w = context;
  for (uint64_t i = 0; i < repeats; ++i) {
    cpudev_event event;
    bench_check(cpudev_queue_launch(w->queue, &w->launch, 0, NULL, &event));
    bench_check(cpudev_event_wait(event));
    bench_check(cpudev_event_release(event));
  }
}

int main(int argc, char **argv) {
  const bench_work_fn way =
      strcmp(bench_argument(argc, argv, 1), "queued") == 0 ? queued : blocking;
  const axpby *data = axpby_create(bench_number_argument(argc, argv, 2));
  const cpudev_argument arguments[] = {{&data->a, sizeof(float)},
                                       {(const void *)&data->x, sizeof(float *)},
                                       {&data->b, sizeof(float)},
                                       {(const void *)&data->y, sizeof(float *)}};
  work w = {.device = bench_device(),
            .launch = {.struct_size = sizeof(cpudev_launch),
                       .global_size = {data->count},
                       .arguments = arguments,
                       .argument_count = sizeof(arguments) / sizeof(arguments[0])}};
  cpudev_program program;
  bench_check(cpudev_program_load_variants(w.device, bench_argument(argc, argv, 3), &program));
  bench_check(cpudev_program_get_kernel(program, "axpby", &w.launch.kernel));
  bench_check(cpudev_queue_create(w.device, NULL, &w.queue));
  axpby_check(data, bench_time("time", way, &w));
  return 0;
}
