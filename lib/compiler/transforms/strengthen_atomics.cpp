#include "transforms/strengthen_atomics.hpp"

#include "analysis/memory_order.hpp"
#include "analysis/waiting.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace cpudev::compiler {
using namespace llvm;

void strengthen_atomics(Function &item) {
  const auto hears_threads = [](const Instruction &any) {
    return links_threads(any) && observes_others(any);
  };
  if (none_of(instructions(item), hears_threads) ||
      (none_of(instructions(item), fences_buffers) && !may_wait_for_others(item))) {
    return;
  }
  for (Instruction &instruction : instructions(item)) {
    if (!links_threads(instruction) || orders_accesses(instruction)) {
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
