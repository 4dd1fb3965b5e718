#include "codegen/local_atomics.hpp"

#include "codegen/expand_gathers.hpp"
#include "codegen/legalize_masks.hpp"
#include "codegen/table_lookups.hpp"
#include "ir/address_space.hpp"
#include "pass_runner.hpp"
#include "transforms/division.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// One thread runs a whole group, so nothing else touches its local memory.
void lower_local_atomics(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    if (auto *update = dyn_cast<AtomicRMWInst>(&instruction)) {
      if (update->getPointerAddressSpace() == space::local_memory) {
        lowerAtomicRMWInst(update);
      }
    } else if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
      if (exchange->getPointerAddressSpace() == space::local_memory) {
        lowerAtomicCmpXchgInst(exchange);
      }
    }
  }
}

} // namespace

void finish_function(Function &function, const VectorUnit &unit) {
  lower_local_atomics(function);
  verify_after("lowering local atomics", function);
  guard_divisions(function);
  verify_after("guarding divisions", function);
  shuffle_small_tables(function, unit);
  verify_after("shuffling tables", function);
  expand_gathers(function, unit);
  verify_after("expanding gathers", function);
  legalize_masks(function, unit);
  verify_after("legalizing masks", function);
}

} // namespace cpudev::compiler
