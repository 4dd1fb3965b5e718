// Recognises the loops that read what other work-items write, and yet end whatever those do.
#pragma once

#include <llvm/IR/CycleInfo.h>
#include <llvm/IR/Dominators.h>

namespace cpudev::compiler {

struct Termination {
  /// It retries a compare-exchange, which fails only where another item's succeeded.
  bool is_lock_free = false;
  /// Reads that decide an exit which the loop reaches by its own steps: the ticket that it draws
  /// from a work queue, or the bound that it counts up to.
  llvm::SmallVector<const llvm::Instruction *, 2> harmless_reads;
};

Termination find_termination(const llvm::Cycle &loop, const llvm::DominatorTree &dominators);

} // namespace cpudev::compiler
