#include "inner_passes.hpp"

#include "transforms/interleave_arrays.hpp"
#include "transforms/optimize.hpp"
#include "transforms/widen_indices.hpp"
#include "vectorize/analysis_copy.hpp"
#include "vectorize/buffer_rows.hpp"
#include "vectorize/join_accesses.hpp"
#include "vectorize/outline_waits.hpp"
#include "vectorize/print_shapes.hpp"
#include "vectorize/retry_loops.hpp"
#include "vectorize/unroll_row_loops.hpp"

namespace cpudev::compiler {
using namespace llvm;

namespace {

ComparedItems vector_of(const Function &region, const Compilation &compilation) {
  const unsigned forced = compilation.options.width;
  return {.lanes = forced != 0 ? forced : compilation.vector_unit(region).native_lanes(),
          .speculate = true};
}

/// Gives the region the form that every step needs, and returns the items to compare.
ComparedItems prepare(Function &region, Compilation &compilation) {
  optimize(region, Passes::Structure, compilation);
  return vector_of(region, compilation);
}

void outline_step(Function &region, Compilation &compilation) {
  prepare(region, compilation);
  outline_retries(region, compilation);
}

void buffer_step(Function &region, Compilation &compilation) {
  buffer_rows(region, prepare(region, compilation), compilation);
}

void unroll_step(Function &region, Compilation &compilation) {
  unroll_row_loops(region, prepare(region, compilation), compilation);
}

void interleave_step(Function &region, Compilation &compilation) {
  interleave_arrays(region, prepare(region, compilation).lanes);
}

void join_step(Function &region, Compilation &compilation) {
  join_adjacent_accesses(region, Shapes(region, prepare(region, compilation)));
}

void widen_step(Function &region, Compilation &compilation) {
  widen_indices(Shapes(region, prepare(region, compilation)));
}

void print_step(Function &region, Compilation &compilation) {
  const AnalysisCopy copy(region, vector_of(region, compilation), compilation);
  print_shapes(copy.function(), copy.shapes(), compilation.remarks);
}

constexpr Pass steps_on_copies[] = {
    {"outline-waits", on_regions<outline_waits>},
    {"outline-retries", on_regions<outline_step>},
    {"buffer-rows", on_regions<buffer_step>},
    {"unroll-row-loops", on_regions<unroll_step>},
    {"interleave-arrays", on_regions<interleave_step>},
    {"join-accesses", on_regions<join_step>},
    {"widen-indices", on_regions<widen_step>},
    {"print-shapes", on_regions<print_step>},
};

} // namespace

ArrayRef<Pass> inner_passes() { return steps_on_copies; }

} // namespace cpudev::compiler
