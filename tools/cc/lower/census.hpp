// What a region's vector code would consist of, for choosing its width.
#pragma once

#include "shapes.hpp"
#include "vector_unit.hpp"

namespace cpudev::cc {

struct Census {
  /// Instructions on vectors, counting one for each 32 bits of an item's value.
  double vector_work = 0;
  /// Accesses and calls that go lane by lane, in hardware or not. Those in loops count for more.
  double scattered_work = 0;
  /// Whether a loop has such accesses to a buffer, each lane of which may be a stream of its own.
  bool scattered_in_loop = false;
  /// Whether most of the vector work is in a loop.
  bool has_loop = false;
  /// Of the busiest loop, or else of the whole region: whether lanes leave it at different times,
  /// and how many 32-bit values of each item it needs in registers.
  bool diverges = false;
  double live_words = 0;
  /// Lanes leave that loop by comparing an index with a bound, and so within a turn of one another.
  bool exits_are_even = false;
  /// The widest element that goes round that loop.
  unsigned carried_bits = 32;
  /// Whether OpenCL vectors go round that loop whole.
  bool keeps_vectors = false;
};

Census take_census(const Shapes &shapes, const VectorUnit &unit);

/// How often a block is taken to run, for each time that its function does.
double block_weight(const Flow &flow, const llvm::BasicBlock &block);

} // namespace cpudev::cc
