#include "vectorize/vectorize.hpp"

#include "ir/cloning.hpp"
#include "pass_runner.hpp"
#include "vectorize/analysis_copy.hpp"
#include "vectorize/linearize.hpp"

#include <cassert>

namespace cpudev::compiler {
using namespace llvm;

namespace {

Function *build_vector_form(Function &region, Across across, bool is_wide, const VectorUnit &unit,
                            Optimizer &optimizer) {
  assert(isPowerOf2_32(across.lanes) && across.lanes <= Across::longest_vector().lanes);
  const Specimen specimen(region, across, optimizer);
  LLVMContext &context = region.getContext();
  Function *result = is_wide ? create_extended(region, Type::getInt1Ty(context), {}, "wide")
                             : create_extended(region, region.getReturnType(),
                                               {Type::getInt32Ty(context)}, "masked");
  LaneBuilder builder(*result, across.lanes, unit);
  LaneValues values(builder, specimen.shapes());
  for (const Argument &parameter : specimen.function().args()) {
    values.define(&parameter).base = result->getArg(parameter.getArgNo());
  }
  if (is_wide) {
    BasicBlock *give_up = BasicBlock::Create(context, "give.up", result);
    IRBuilder<>(give_up).CreateRet(builder.getFalse());
    linearize(values, nullptr, give_up);
    builder.CreateRet(builder.getTrue());
  } else {
    Value *count = result->getArg(region.arg_size());
    linearize(values,
              builder.CreateICmpSLT(builder.steps(count->getType(), 1), builder.splat(count)),
              nullptr);
    builder.CreateRetVoid();
  }
  verify_after("vectorizing", *result);
  optimizer.run(*result, Pipeline::Widened);
  return result;
}

} // namespace

void vectorize(RegionCode &code, const WidthPlan &plan, const VectorUnit &unit,
               Optimizer &optimizer) {
  code.wide_lanes = plan.wide_lanes;
  code.masked_lanes = plan.masked_lanes;
  code.most_scalar_items = plan.most_scalar_items;
  code.is_tiled |= plan.prefers_tiles;
  if (plan.wide_lanes != 0) {
    // Without a masked form, giving up would mean scalar code.
    const Across across{plan.wide_lanes, plan.masked_lanes != 0};
    code.wide = build_vector_form(*code.scalar, across, true, unit, optimizer);
  }
  if (plan.masked_lanes != 0) {
    code.masked =
        build_vector_form(*code.scalar, {plan.masked_lanes, false}, false, unit, optimizer);
  }
}

} // namespace cpudev::compiler
