#include "workgroup/inline_reductions.hpp"

#include "ir/column_fold.hpp"
#include "transforms/inline_calls.hpp"
#include "transforms/optimize.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace cpudev::compiler {
using namespace llvm;

void inline_reductions(Function &entry, Compilation &compilation) {
  SmallVector<CallInst *> calls;
  for (Instruction &any : instructions(entry)) {
    auto *call = dyn_cast<CallInst>(&any);
    const Function *callee = call ? call->getCalledFunction() : nullptr;
    if (callee && fact::reduces_column.of(*callee) &&
        isa<ConstantInt>(call->getArgOperand(column_count_argument))) {
      calls.push_back(call);
    }
  }
  for (CallInst *call : calls) {
    inline_call(*call);
  }
  if (!calls.empty()) {
    optimize(entry, Passes::ManyLoops, compilation);
  }
}

} // namespace cpudev::compiler
