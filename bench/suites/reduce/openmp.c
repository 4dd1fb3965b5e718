#include <omp.h>

#include "runtimes/runtime.h"
#include "suites/reduce/sum.h"

/* What schedule(static) does, but calling the same compiled loop as the other runtimes. */
float sum_in_parallel(const float *values, uint64_t count) {
  float sum = 0;
#pragma omp parallel firstprivate(values, count) reduction(+ : sum)
  {
    const uint64_t share = runtime_share(count, (uint64_t)omp_get_num_threads());
    const uint64_t begin = share * (uint64_t)omp_get_thread_num();
    if (begin < count) {
      sum += sum_floats(values + begin, count - begin < share ? count - begin : share);
    }
  }
  return sum;
}
