// What a region's vector code would consist of, for choosing its width.
#pragma once

#include "analysis/shapes.hpp"
#include "ir/vector_unit.hpp"

namespace cpudev::compiler {

struct LoopCost {
  double vector_work = 0;
  /// Accesses to buffers in which each lane goes its own way.
  double streams = 0;
  /// Whether lanes leave at different times.
  bool diverges = false;
  /// They leave by comparing an index with a bound, and so within a turn of one another.
  bool exits_are_even = true;

  /// The widest element that goes round it.
  unsigned carried_bits = 32;
};

struct RegionCost {
  /// Instructions on vectors, counting one for each 32 bits of an item's value.
  double vector_work = 0;
  /// Accesses and calls that go lane by lane. Those in loops count for more.
  double scattered_work = 0;
  /// Loads that take a run of a buffer for all lanes at once.
  unsigned block_loads = 0;
  /// Estimates for one item that runs every instruction once.
  double scalar_cycles = 0;
  double vector_cycles = 0;
  /// The size of the largest OpenCL vector that it computes with, or one.
  double widest_vector_words = 1;
  /// Whether the next row touches the cache lines that this one does: in a transposition, or where
  /// a loop reads the same vectors for every row, as in a matrix product.
  bool rows_share_lines = false;
  /// The loop that has most of the work, if one has.
  std::optional<LoopCost> loop;
  /// The 32-bit values of each item that need registers, in that loop or else in the region.
  double live_words = 0;
};

RegionCost estimate_cost(const Shapes &shapes, const VectorUnit &unit);

} // namespace cpudev::compiler
