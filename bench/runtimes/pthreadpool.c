#include <pthreadpool.h>
#include <sched.h>

#include "harness/measure.h"
#include "runtimes/runtime.h"

static pthreadpool_t pool;
static uint64_t threads;

typedef struct {
  runtime_range_fn fn;
  void *user;
} loop;

static void run_tile(void *context, size_t begin, size_t size) {
  const loop *body = context;
  body->fn(body->user, begin, begin + size);
}

void runtime_start(void) {
  /* Left to itself, the pool has a thread for every CPU, even those that we may not use. */
  cpu_set_t allowed;
  const int known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
  pool = pthreadpool_create(known ? (size_t)CPU_COUNT(&allowed) : 0);
  if (pool == NULL) {
    bench_fail("cannot create the pool");
  }
  threads = pthreadpool_get_threads_count(pool);
}

void runtime_for(uint64_t count, runtime_range_fn fn, void *user) {
  loop body = {fn, user};
  pthreadpool_parallelize_1d_tile_1d(pool, run_tile, &body, count, runtime_share(count, threads),
                                     0);
}

void runtime_for_uneven(uint64_t count, runtime_range_fn fn, void *user) {
  loop body = {fn, user};
  pthreadpool_parallelize_1d_tile_1d(pool, run_tile, &body, count, 1, 0);
}
