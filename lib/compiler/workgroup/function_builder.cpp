#include "workgroup/function_builder.hpp"

#include "ir/debug_marks.hpp"
#include "ir/facts.hpp"
#include "transforms/inline_calls.hpp"

#include <llvm/IR/DIBuilder.h>

namespace cpudev::compiler {
using namespace llvm;

KernelFunctionBuilder::KernelFunctionBuilder(Function &function)
    : IRBuilder(BasicBlock::Create(function.getContext(), "", &function)), function_(function) {
  if (const DISubprogram *scope = fact::scope.of(function);
      scope && !fact::debuggable.of(function)) {
    DIBuilder debug(*function.getParent(), true, scope->getUnit());
    DISubprogram *own = debug.createFunction(
        scope->getFile(), scope->getName(), "", scope->getFile(), scope->getLine(),
        scope->getType(), scope->getScopeLine(), DINode::FlagArtificial, scope->getSPFlags());
    debug.finalizeSubprogram(own);
    function.setSubprogram(own);
    SetCurrentDebugLocation(DILocation::get(function.getContext(), scope->getLine(), 0, own));
  }
}

Value *KernelFunctionBuilder::call_inline(Function &callee, ArrayRef<Value *> arguments) {
  CallInst *call = CreateCall(&callee, arguments);
  if (!fact::debuggable.of(callee)) {
    calls_.push_back(call);
  }
  return call;
}

void KernelFunctionBuilder::finish(Compilation &compilation, Passes passes) {
  for (CallInst *call : calls_) {
    inline_call(*call);
  }
  optimize(function_, Passes::Promote, compilation);
  optimize(function_, passes, compilation);
}

} // namespace cpudev::compiler
