// The time from the start of main() to the result of a small program's only kernel.
#include "harness/measure.h"

#include <sycl/sycl.hpp>

#include <cmath>

int main() {
  const uint64_t start = bench_now_ns();
  sycl::queue queue(sycl::cpu_selector_v);
  constexpr size_t count = 4096;
  float *values = sycl::malloc_shared<float>(count, queue);
  queue.parallel_for(count, [=](sycl::id<1> i) { values[i] = sycl::sin(0.001F * i[0]); }).wait();
  bench_report("time", static_cast<double>(bench_now_ns() - start));
  for (size_t i = 0; i < count; ++i) {
    if (!(std::abs(values[i] - std::sin(0.001 * i)) < 1e-3)) {
      bench_fail("element %zu is %g", i, values[i]);
    }
  }
  sycl::free(values, queue);
}
