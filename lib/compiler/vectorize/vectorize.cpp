#include "vectorize/vectorize.hpp"

#include "ir/cloning.hpp"
#include "ir/facts.hpp"
#include "ir/item.hpp"
#include "ir/sub_group.hpp"
#include "ir/subroutine.hpp"
#include "transforms/optimize.hpp"
#include "vectorize/analysis_copy.hpp"
#include "vectorize/linearize.hpp"
#include "vectorize/subroutine_forms.hpp"

#include <llvm/IR/InstIterator.h>

#include <cassert>

namespace cpudev::compiler {
using namespace llvm;

namespace {

void build_called_forms(Function &caller, Compilation &compilation);

void build_subroutine_form(Function &form, Compilation &compilation) {
  {
    const AnalysisCopy copy(form, compilation);
    form.setLinkage(GlobalValue::InternalLinkage);
    // The locations that the form inherits are in the copy's scope.
    form.setSubprogram(copy.function().getSubprogram());
    copy.function().setSubprogram(nullptr);
    const VectorUnit unit = compilation.vector_unit(form);
    LaneBuilder builder(form, fact::masked_lanes.of(form), unit);
    LaneValues values(builder, copy.shapes());
    builder.CreateRet(linearize(values, receive_arguments(values, copy.function()), nullptr));
  }
  form.setMetadata(fact::form_of.key, nullptr);
  optimize(form, Passes::Widened, compilation);
  optimize(form, has_loops(form) ? Passes::VectorLoops : Passes::ManyLoops, compilation);
  build_called_forms(form, compilation);
}

void build_called_forms(Function &caller, Compilation &compilation) {
  for (Instruction &instruction : instructions(caller)) {
    const auto *call = dyn_cast<CallInst>(&instruction);
    Function *callee = call ? call->getCalledFunction() : nullptr;
    if (callee && fact::form_of.of(*callee)) {
      build_subroutine_form(*callee, compilation);
    }
  }
}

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
  if (runs_in_lockstep(region)) {
    // The vector starts a sub-group. Knowing that, LLVM makes constants of the lanes' own numbers.
    Value *&first = values.define(copy.function().getArg(field::local_id)).base;
    first = builder.CreateAnd(first, -uint64_t{items.lanes});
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
  build_called_forms(*result, compilation);
  return result;
}

bool may_bail_out(const Function &wide) {
  return any_of(wide, [](const BasicBlock &block) {
    const auto *exit = dyn_cast<ReturnInst>(block.getTerminator());
    return exit && exit->getReturnValue() != ConstantInt::getTrue(block.getContext());
  });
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
  if (masked_lanes != 0 &&
      (!fact::whole_rows.of(region) || may_bail_out(*fact::wide_form.of(region)))) {
    fact::masked_form.set(region,
                          *build_vector_form(region, {.lanes = masked_lanes}, false, compilation));
  }
}

} // namespace cpudev::compiler
