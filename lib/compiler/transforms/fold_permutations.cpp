#include "transforms/fold_permutations.hpp"

#include "ir/permutation.hpp"
#include "ir/types.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace cpudev::compiler {
using namespace llvm;

void fold_permutations(Function &function) {
  for (Instruction &call : make_early_inc_range(instructions(function))) {
    const std::optional<Permutation> permutation = Permutation::of(call);
    Constant *indices = nullptr;
    if (!permutation || !match(permutation->indices, PatternMatch::m_ImmConstant(indices))) {
      continue;
    }
    SmallVector<int> order;
    for (unsigned position = 0; position < element_count(call.getType()); ++position) {
      const auto *index = dyn_cast<ConstantInt>(indices->getAggregateElement(position));
      order.push_back(permutation->origin(position, index ? index->getZExtValue() : 0));
    }
    call.replaceAllUsesWith(IRBuilder<>(&call).CreateShuffleVector(
        permutation->sources.front(), permutation->sources.back(), order));
    call.eraseFromParent();
  }
}

} // namespace cpudev::compiler
