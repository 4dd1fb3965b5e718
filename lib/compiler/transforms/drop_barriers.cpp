#include "transforms/drop_barriers.hpp"

#include "ir/intrinsics.hpp"
#include "ir/item.hpp"
#include "transforms/optimize.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace cpudev::compiler {
using namespace llvm;

void drop_barriers(Function &item, Compilation &compilation) {
  if (required_items(item) != 1 || fact::may_wait.of(item) || !has_barrier(item)) {
    return;
  }
  for (Instruction &barrier : make_early_inc_range(instructions(item))) {
    if (is_barrier(barrier)) {
      if (fact::fences_at_barriers.of(item)) {
        IRBuilder<>(&barrier).CreateFence(AtomicOrdering::AcquireRelease);
      }
      barrier.eraseFromParent();
    }
  }
  optimize(item, Passes::Item, compilation);
}

} // namespace cpudev::compiler
