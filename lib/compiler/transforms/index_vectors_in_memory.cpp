#include "transforms/index_vectors_in_memory.hpp"

#include "analysis/vectorizable.hpp"
#include "ir/structured_control.hpp"
#include "ir/types.hpp"

#include <llvm/IR/InstIterator.h>

namespace cpudev::compiler {
using namespace llvm;

void index_vectors_in_memory(Function &item, Compilation &compilation) {
  if (standing_obstacle(item, compilation)) {
    return;
  }
  const DataLayout &layout = item.getDataLayout();
  DenseMap<std::pair<Value *, BasicBlock *>, AllocaInst *> copies;
  for (Instruction &instruction : make_early_inc_range(instructions(item))) {
    auto *extract = dyn_cast<ExtractElementInst>(&instruction);
    if (!extract || isa<Constant>(extract->getIndexOperand()) ||
        layout.getTypeSizeInBits(extract->getType()) !=
            layout.getTypeAllocSizeInBits(extract->getType())) {
      continue;
    }
    Value *vector = extract->getVectorOperand();
    const unsigned count = element_count(vector->getType());
    if (count < 8 || !isPowerOf2_32(count)) {
      continue;
    }
    IRBuilder<> builder(extract);
    AllocaInst *&copy = copies[{vector, extract->getParent()}];
    if (!copy) {
      copy = add_variable(builder, vector->getType());
      builder.CreateAlignedStore(vector, copy, copy->getAlign());
    }
    Value *index = builder.CreateZExtOrTrunc(builder.CreateFreeze(extract->getIndexOperand()),
                                             builder.getInt64Ty());
    extract->replaceAllUsesWith(builder.CreateLoad(
        extract->getType(),
        builder.CreateInBoundsGEP(extract->getType(), copy, builder.CreateAnd(index, count - 1))));
    extract->eraseFromParent();
  }
}

} // namespace cpudev::compiler
