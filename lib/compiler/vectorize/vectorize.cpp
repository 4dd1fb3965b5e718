#include "vectorize/vectorize.hpp"

#include "ir/cloning.hpp"
#include "ir/facts.hpp"
#include "transforms/optimize.hpp"
#include "vectorize/analysis_copy.hpp"
#include "vectorize/linearize.hpp"

#include <cassert>

namespace cpudev::compiler {
using namespace llvm;

namespace {

Function *build_vector_form(Function &region, ComparedItems items, bool is_wide,
                            Compilation &compilation) {
  assert(isPowerOf2_32(items.lanes) && items.lanes <= ComparedItems::longest_vector().lanes);
  const AnalysisCopy copy(region, items, compilation);
  LLVMContext &context = region.getContext();
  Function *result =
      is_wide ? create_extended(region, Type::getInt1Ty(context), {}, region.getName() + ".wide")
              : create_extended(region, region.getReturnType(), {Type::getInt32Ty(context)},
                                region.getName() + ".masked");
  const VectorUnit unit = compilation.vector_unit(region);
  LaneBuilder builder(*result, items.lanes, unit);
  LaneValues values(builder, copy.shapes());
  for (const Argument &parameter : copy.function().args()) {
    values.define(&parameter).base = result->getArg(parameter.getArgNo());
  }
  if (is_wide) {
    BasicBlock *bail_out = BasicBlock::Create(context, "bail.out", result);
    IRBuilder<>(bail_out).CreateRet(builder.getFalse());
    linearize(values, nullptr, bail_out);
    builder.CreateRet(builder.getTrue());
  } else {
    Value *count = result->getArg(region.arg_size());
    linearize(values,
              builder.CreateICmpSLT(builder.steps(count->getType(), 1), builder.splat(count)),
              nullptr);
    builder.CreateRetVoid();
  }
  optimize(*result, Passes::Widened, compilation);
  return result;
}

} // namespace

void vectorize(Function &region, Compilation &compilation) {
  const unsigned wide_lanes = fact::wide_lanes.of(region);
  const unsigned masked_lanes = fact::masked_lanes.of(region);
  if (wide_lanes != 0) {
    // Without a masked form, bailing out would mean scalar code.
    const ComparedItems items{.lanes = wide_lanes, .speculate = masked_lanes != 0};
    fact::wide_form.set(region, *build_vector_form(region, items, true, compilation));
  }
  if (masked_lanes != 0) {
    fact::masked_form.set(region,
                          *build_vector_form(region, {.lanes = masked_lanes}, false, compilation));
  }
}

} // namespace cpudev::compiler
