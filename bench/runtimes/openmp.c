#include <omp.h>

#include "runtimes/runtime.h"

void runtime_start(void) {}

/* What schedule(static) does, but calling the same compiled loop as the other runtimes. */
void runtime_for(uint64_t count, runtime_range_fn fn, void *user) {
#pragma omp parallel firstprivate(count, fn, user)
  {
    const uint64_t share = runtime_share(count, (uint64_t)omp_get_num_threads());
    const uint64_t begin = share * (uint64_t)omp_get_thread_num();
    if (begin < count) {
      fn(user, begin, count - begin < share ? count : begin + share);
    }
  }
}

void runtime_for_uneven(uint64_t count, runtime_range_fn fn, void *user) {
#pragma omp parallel for schedule(dynamic)
  for (uint64_t i = 0; i < count; ++i) {
    fn(user, i, i + 1);
  }
}
