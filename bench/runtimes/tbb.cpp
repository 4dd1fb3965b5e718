// Built once for each PARTITIONER.
#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>

#include "runtimes/runtime.h"

namespace {

// Splitting a cheap loop more finely than this only adds tasks.
constexpr uint64_t cheap_grain = 4096;

void run(uint64_t count, uint64_t grain, runtime_range_fn fn, void *user) {
  using Range = tbb::blocked_range<uint64_t>;
  tbb::parallel_for(
      Range(0, count, grain), [=](const Range &range) { fn(user, range.begin(), range.end()); },
      tbb::PARTITIONER());
}

} // namespace

void runtime_start() {}

void runtime_for(uint64_t count, runtime_range_fn fn, void *user) {
  run(count, cheap_grain, fn, user);
}

void runtime_for_uneven(uint64_t count, runtime_range_fn fn, void *user) {
  run(count, 1, fn, user);
}
