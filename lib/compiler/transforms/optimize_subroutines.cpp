#include "transforms/optimize_subroutines.hpp"

#include "analysis/vectorizable.hpp"
#include "ir/subroutine.hpp"
#include "transforms/optimize.hpp"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Transforms/IPO/FunctionAttrs.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

void annotate_parameter(Argument &parameter) {
  if (parameter.use_empty()) {
    for (User *call : parameter.getParent()->users()) {
      call->setOperand(parameter.getArgNo(), PoisonValue::get(parameter.getType()));
    }
  } else if (parameter.getType()->isPointerTy() && !PointerMayBeCaptured(&parameter, true, true)) {
    parameter.addAttr(Attribute::NoCapture);
  }
}

void describe_subroutine(Function &subroutine, Compilation &compilation) {
  subroutine.setMemoryEffects(computeFunctionBodyMemoryAccess(
      subroutine, compilation.function_analyses.getResult<AAManager>(subroutine)));
  compilation.function_analyses.clear();
  for_each(subroutine.args(), annotate_parameter);
  uint64_t work = subroutine.getInstructionCount();
  for (const CallInst *call : subroutine_calls(subroutine)) {
    work = SaturatingAdd(work, fact::work.of(*call->getCalledFunction()));
  }
  fact::work.set(subroutine, work);
  fact::obstacle.set(subroutine, is_too_long_to_vectorize(subroutine) ? "it is too long" : "");
}

} // namespace

void optimize_subroutines(Module &module, Compilation &compilation) {
  for (Function *subroutine : subroutines_below(functions_at(Stage::Item, module))) {
    optimize(*subroutine, Passes::Item, compilation);
    describe_subroutine(*subroutine, compilation);
  }
}

} // namespace cpudev::compiler
