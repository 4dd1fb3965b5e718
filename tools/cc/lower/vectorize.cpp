#include "vectorize.hpp"

#include "linearize.hpp"
#include "specimen.hpp"

namespace cpudev::cc {
using namespace llvm;

namespace {

Function *build_vector_form(Function &region, Across across, const VectorUnit &unit,
                            Optimizer &optimizer) {
  const Specimen specimen(region, across, optimizer);
  LLVMContext &context = region.getContext();
  Function *result =
      across.speculate
          ? create_extended(region, Type::getInt1Ty(context), {}, "wide")
          : create_extended(region, region.getReturnType(), {Type::getInt32Ty(context)}, "masked");
  LaneBuilder builder(*result, across.lanes, unit);
  LaneValues values(builder, specimen.shapes());
  for (const Argument &parameter : specimen.function().args()) {
    values.define(&parameter).base = result->getArg(parameter.getArgNo());
  }
  if (across.speculate) {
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
  code.wide = build_vector_form(*code.scalar, {plan.wide_lanes, true}, unit, optimizer);
  code.masked = build_vector_form(*code.scalar, {plan.masked_lanes, false}, unit, optimizer);
}

} // namespace cpudev::cc
