// Built once for each of oneTBB's two functions, which REDUCE names.
#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_reduce.h>

#include <functional>

#include "suites/reduce/sum.h"

float sum_in_parallel(const float *values, uint64_t count) {
  // Splitting a cheap loop more finely than this only adds tasks.
  constexpr uint64_t grain = 4096;
  using Range = tbb::blocked_range<uint64_t>;
  const auto add = [=](const Range &range, float sum) {
    return sum + sum_floats(values + range.begin(), range.size());
  };
  return tbb::REDUCE(Range(0, count, grain), 0.0F, add, std::plus<>());
}
