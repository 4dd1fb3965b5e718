// Reductions and scans, as loops over blocks that cpudev/reduce.h describes.
#pragma once

#include "scheduler/range.hpp"

#include <cpudev/reduce.h>

namespace cpudev::scheduler {

struct Reduction {
  const cpudev_reduction &operations;
  void *user;
  std::uint64_t count;
  std::uint64_t grain;
};

// Both throw if there is no memory for the accumulators.

Outcome reduce(const Context &context, const Reduction &reduction, void *result);
/// `result` may be null.
Outcome scan(const Context &context, const Reduction &reduction, cpudev_accumulate_fn emit,
             void *result);

} // namespace cpudev::scheduler
