/* callers THREADS FLOATS blocking|queued: threads launch at once, each on its own data and queue.
 * The figure is the time that passes for each launch that any of them completes. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>

#include "harness/commands.h"

/* Long enough for every thread to have had several turns on a CPU. */
enum { WARM_UP_NS = 40000000, MIN_DURATION_NS = 80000000 };

typedef struct {
  _Alignas(128) _Atomic uint64_t launches;
  pthread_t thread;
  axpby *data;
  const cpudev_launch *launch;
  cpudev_queue queue;
} caller;

static cpudev_device device;
static bool queued;
static atomic_bool stop;

static void *launch_until_stopped(void *context) {
  caller *self = context;
  for (uint64_t done = 1; !atomic_load_explicit(&stop, memory_order_relaxed); ++done) {
    if (queued) {
      submit_and_wait(self->queue, self->launch);
    } else {
      bench_check(cpudev_parallel_for(device, self->data->count, 0, axpby_range, self->data));
    }
    atomic_store_explicit(&self->launches, done, memory_order_relaxed);
  }
  return NULL;
}

static uint64_t total_launches(caller *callers, uint64_t count) {
  uint64_t total = 0;
  for (uint64_t i = 0; i < count; ++i) {
    total += callers[i].launches;
  }
  return total;
}

int main(int argc, char **argv) {
  const uint64_t count = bench_number_argument(argc, argv, 1);
  queued = strcmp(bench_argument(argc, argv, 3), "queued") == 0;
  device = bench_device();

  caller *callers = bench_allocate(count * sizeof *callers);
  for (caller *each = callers; each < callers + count; ++each) {
    each->data = axpby_create(bench_number_argument(argc, argv, 2));
    each->launch = axpby_launch(each->data);
    each->queue = bench_queue(0);
  }
  for (caller *each = callers; each < callers + count; ++each) {
    if (pthread_create(&each->thread, NULL, launch_until_stopped, each) != 0) {
      bench_fail("cannot start a thread");
    }
  }

  bench_sleep_until(bench_now_ns() + WARM_UP_NS);
  const uint64_t start = bench_now_ns();
  const uint64_t before = total_launches(callers, count);
  bench_sleep_until(start + MIN_DURATION_NS + bench_budget_ns());
  const uint64_t launches = total_launches(callers, count) - before;
  bench_report("time", (double)(bench_now_ns() - start) / (double)launches);

  stop = true;
  for (caller *each = callers; each < callers + count; ++each) {
    pthread_join(each->thread, NULL);
    axpby_check(each->data, each->launches);
  }
  return 0;
}
