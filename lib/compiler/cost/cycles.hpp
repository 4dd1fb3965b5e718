// Estimates of the cycles that code takes, as vectors and as scalar code, with each loop counted as
// often as it is likely to run. choose-layout compares layouts by them, and choose-widths finds the
// rows that are too short for a vector.
//
// How it works. An instruction costs by its kind, the registers that it fills, and the shape of its
// address. A loop runs its constant count, or else 16 times. Vector code runs every block, and
// scalar code mispredicts a share of the branches that diverge.
//
// Why it is correct. The estimates choose between forms that are all correct.
//
// Cost. Linear in the function, and LLVM's analysis of loop counts.
#pragma once

#include "analysis/shapes.hpp"
#include "ir/vector_unit.hpp"

namespace cpudev::compiler {

struct Cycles {
  /// For each item of a row that has `row` of them, in vectors.
  double per_item(uint64_t row) const {
    return vector * static_cast<double>(llvm::divideCeil(row, lanes)) / static_cast<double>(row);
  }

  unsigned lanes;
  /// For one vector of items, full or not.
  double vector = 0;
  /// The part of that which goes lane by lane.
  double scattered = 0;
  /// For one item in scalar code.
  double scalar = 0;
  /// The barriers that an item passes.
  double barriers = 0;
};

/// `shapes` are those of an analysis copy at `lanes`.
Cycles estimate_cycles(const Shapes &shapes, unsigned lanes, const VectorUnit &unit);

} // namespace cpudev::compiler
