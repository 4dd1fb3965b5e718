// What a region's vector code would consist of: its instructions, accesses and live values. With
// the estimates of cycles.hpp, choose-widths and choose-vector-axis decide from this.
//
// Terms. A word is 32 bits of one work-item's value, and takes one vector register at the native
// width. An instruction is scattered if it runs once for each lane: a gather, a scatter, an atomic
// update of varying addresses, or a call that has no vector form.
//
// How it works. It counts the instructions of an analysis copy, by their shapes. A
// loop counts as 16 iterations. For the loop that has most of the work, a backward walk finds the
// most words that are live at once.
//
// Why it is correct. The estimates choose between forms that are all correct, so a wrong one costs
// only speed. That goes for its tests of address spaces too.
//
// Cost. Linear in the size of the region.
#pragma once

#include "analysis/shapes.hpp"
#include "ir/vector_unit.hpp"

namespace cpudev::compiler {

struct LoopCost {
  double vector_work = 0;
  /// Gathers from buffers, and scatters to them.
  double scattered_accesses = 0;
  /// The same in any memory, with a scatter counted thrice, as under a mask it is a loop.
  double lane_accesses = 0;
  /// Whether it loads or stores at an address that differs between lanes.
  bool has_varying_access = false;
  /// Whether lanes may leave in different iterations.
  bool diverges = false;
  /// They leave by comparing an index with a bound, and so within an iteration of one another.
  bool exits_on_index = true;
  /// They leave by what each has read, so their counts may be far apart.
  bool exits_on_data = false;
  /// The widest element that it carries from one iteration to the next.
  unsigned carried_bits = 32;
};

struct RegionCost {
  /// Instructions on vectors, counting one for each 32 bits of an item's value.
  double vector_work = 0;
  /// Accesses and calls that go lane by lane. Those in loops count for more.
  double scattered_work = 0;
  /// Compare-exchange loops whose addresses vary.
  unsigned scattered_retries = 0;
  /// Consecutive loads from buffers.
  unsigned block_loads = 0;
  /// The size of the largest OpenCL vector that it computes with, or one.
  double widest_vector_words = 1;
  /// Most of the work is on OpenCL vectors of at least this many words. One if it is on scalars.
  double usual_vector_words = 1;
  /// The work-items that must run side by side to hide the latency of such vectors' instructions,
  /// in the busiest loop or else in the region.
  double items_to_hide_latency = 1;
  /// Whether the next row touches the cache lines that this one does: in a transposition, or where
  /// a loop reads the same vectors for every row, as in a matrix product.
  bool rows_share_lines = false;
  /// The loop that has most of the work, if one has.
  std::optional<LoopCost> loop;
  /// The 32-bit values of each item that need registers, in that loop or else in the region.
  double live_words = 0;
  /// The most of them that are live at once, without those that the loop only reads.
  double changing_words = 0;
  /// Whether the loop needs a register besides: for a shuffle's pattern, or because it makes a
  /// value for the next iteration while it still needs this one's.
  bool needs_spare_register = false;
};

bool is_scattered(const llvm::Instruction &instruction, const Shapes &shapes,
                  const VectorUnit &unit);

RegionCost estimate_cost(const Shapes &shapes, const VectorUnit &unit);

} // namespace cpudev::compiler
