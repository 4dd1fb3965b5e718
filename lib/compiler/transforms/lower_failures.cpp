#include "transforms/lower_failures.hpp"

#include "ir/address_space.hpp"
#include "ir/intrinsics.hpp"
#include "ir/item.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/Local.h>

namespace cpudev::compiler {
using namespace llvm;

void lower_failures(Function &item) {
  for (BasicBlock &block : item) {
    const auto call = find_if(
        block, [](const Instruction &any) { return called_intrinsic(any) == ItemIntrinsic::Fail; });
    if (call != block.end()) {
      IRBuilder<>(&*call).CreateStore(call->getOperand(0), item.getArg(field::failure));
      changeToUnreachable(&*call);
      block.getTerminator()->eraseFromParent();
      IRBuilder<>(&block).CreateRetVoid();
      fact::may_fail.set(item);
    }
  }
}

Value *has_failed(IRBuilderBase &builder, Value *failure) {
  return builder.CreateIsNotNull(
      builder.CreateLoad(builder.getPtrTy(space::constant_memory), failure));
}

} // namespace cpudev::compiler
