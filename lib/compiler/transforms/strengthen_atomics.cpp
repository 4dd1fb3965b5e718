#include "transforms/strengthen_atomics.hpp"

#include "analysis/memory_order.hpp"
#include "analysis/waiting.hpp"
#include "ir/subroutine.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace cpudev::compiler {
using namespace llvm;

void strengthen_atomics(Function &item) {
  const auto observes_threads = [](const Instruction &any) {
    return is_cross_thread_access(any) && observes_others(any);
  };
  if (!fact::communicates.of(item) &&
      (none_of(instructions(item), observes_threads) ||
       (none_of(instructions(item), fences_buffers) && !may_wait_for_others(item)))) {
    return;
  }
  for (Instruction &instruction : instructions(item)) {
    if (!is_cross_thread_access(instruction) || orders_accesses(instruction)) {
      continue;
    }
    if (auto *update = dyn_cast<AtomicRMWInst>(&instruction)) {
      update->setOrdering(AtomicOrdering::AcquireRelease);
    } else if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
      exchange->setSuccessOrdering(AtomicOrdering::AcquireRelease);
      exchange->setFailureOrdering(AtomicOrdering::Acquire);
    }
  }
}

} // namespace cpudev::compiler
