#include "vectorize/analysis_copy.hpp"

#include "transforms/interleave_arrays.hpp"
#include "transforms/optimize.hpp"
#include "transforms/widen_indices.hpp"
#include "vectorize/join_accesses.hpp"
#include "vectorize/unroll_row_loops.hpp"

#include <llvm/Transforms/Utils/Cloning.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

Function *interleaved_copy(Function &region, ComparedItems items, Compilation &compilation) {
  ValueToValueMapTy copies;
  Function *copy = CloneFunction(&region, copies);
  optimize(*copy, Passes::Structure, compilation);
  unroll_row_loops(*copy, items, compilation);
  interleave_arrays(*copy, items.lanes);
  return copy;
}

} // namespace

AnalysisCopy::AnalysisCopy(Function &region, ComparedItems items, Compilation &compilation)
    : copy_(interleaved_copy(region, items, compilation)),
      shapes_(std::make_unique<Shapes>(*copy_, items)) {
  if (join_adjacent_accesses(*copy_, *shapes_)) {
    shapes_ = std::make_unique<Shapes>(*copy_, items);
  }
  if (widen_indices(*shapes_)) {
    shapes_ = std::make_unique<Shapes>(*copy_, items);
  }
}

} // namespace cpudev::compiler
