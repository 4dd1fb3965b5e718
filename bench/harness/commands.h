/* For measuring programs that use queues. Nothing that these make is ever released. */
#ifndef CPUDEV_BENCH_COMMANDS_H
#define CPUDEV_BENCH_COMMANDS_H

#include "harness/axpby.h"
#include "harness/device.h"

/* A kernel with one work-item for each float of `data`, which it gets as four arguments. */
const cpudev_launch *axpby_launch(axpby *data);

/* A kernel with no arguments and one work-item, which only adds one to `calls`. */
const cpudev_launch *empty_launch(uint64_t *calls);

static inline cpudev_queue bench_queue(cpudev_queue_flags flags) {
  const cpudev_queue_options options = {.struct_size = sizeof options, .flags = flags};
  cpudev_queue queue;
  bench_check(cpudev_queue_create(bench_device(), &options, &queue));
  return queue;
}

static inline void submit_and_wait(cpudev_queue queue, const cpudev_launch *launch) {
  cpudev_event event;
  bench_check(cpudev_queue_launch(queue, launch, 0, NULL, &event));
  bench_check(cpudev_event_wait(event));
  bench_check(cpudev_event_release(event));
}

static inline void submit_many(cpudev_queue queue, const cpudev_launch *launch, uint64_t count) {
  for (uint64_t i = 0; i < count; ++i) {
    bench_check(cpudev_queue_launch(queue, launch, 0, NULL, NULL));
  }
}

#endif
