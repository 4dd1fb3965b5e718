#include "vectorize/analysis_copy.hpp"

#include "ir/subroutine.hpp"
#include "transforms/expand_short_copies.hpp"
#include "transforms/interleave_arrays.hpp"
#include "transforms/interleave_webs.hpp"
#include "transforms/optimize.hpp"
#include "transforms/widen_indices.hpp"
#include "vectorize/buffer_rows.hpp"
#include "vectorize/join_accesses.hpp"
#include "vectorize/outline_waits.hpp"
#include "vectorize/retry_loops.hpp"
#include "vectorize/subroutine_forms.hpp"
#include "vectorize/unroll_row_loops.hpp"

#include <llvm/IR/InstIterator.h>

namespace cpudev::compiler {
using namespace llvm;

AnalysisCopy::AnalysisCopy(Function &region, ComparedItems items, Compilation &compilation)
    : copy_(scratch_copy(region)) {
  analyse(items, compilation);
}

AnalysisCopy::AnalysisCopy(const Function &form, Compilation &compilation)
    : copy_(scratch_copy(*fact::form_of.of(form))) {
  state_pattern(form, *copy_);
  analyse({.lanes = static_cast<unsigned>(fact::masked_lanes.of(form))}, compilation);
}

void AnalysisCopy::analyse(ComparedItems items, Compilation &compilation) {
  for (Function *wait : outline_waits(*copy_, compilation)) {
    retries_.emplace_back(wait);
  }
  // A retry runs as scalar code, so it must have left before its variables could be interleaved.
  if (any_of(instructions(*copy_), std::mem_fn(&Instruction::isAtomic))) {
    optimize(*copy_, Passes::Structure, compilation);
    for (Function *retry : outline_retries(*copy_, compilation)) {
      retries_.emplace_back(retry);
    }
  }
  const bool is_subroutine = is_at(Stage::Subroutine, *copy_);
  const bool has_webs = is_subroutine || !subroutine_calls(*copy_).empty();
  if (has_webs) {
    interleave_webs(*copy_, items.lanes);
  }
  // Not sooner, as a copy through a parameter may be of a private variable.
  if (is_subroutine) {
    expand_short_copies(*copy_, compilation);
  }
  optimize(*copy_, Passes::Structure, compilation);
  buffer_rows(*copy_, items, compilation);
  unroll_row_loops(*copy_, items, compilation);
  if (!has_webs) {
    interleave_arrays(*copy_, items.lanes);
  }
  shapes_ = std::make_unique<Shapes>(*copy_, items);
  if (join_adjacent_accesses(*copy_, *shapes_)) {
    shapes_ = std::make_unique<Shapes>(*copy_, items);
  }
  if (widen_indices(*shapes_)) {
    shapes_ = std::make_unique<Shapes>(*copy_, items);
  }
}

} // namespace cpudev::compiler
