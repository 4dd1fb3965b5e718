// Fences, barriers and atomics, as the means by which work-items order their accesses to memory.
//
// One thread runs a whole group. So local memory needs ordering against the compiler alone, and
// buffers against the hardware too. A narrow scope is served like the widest.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Instructions.h>

namespace cpudev::compiler {

/// Whether it is a fence that no other thread can notice.
bool is_compiler_fence(const llvm::Instruction &instruction);

/// Whether it is a fence or a barrier for global memory.
bool fences_buffers(const llvm::Instruction &instruction);

/// Whether it is an atomic or volatile read, whose result is used, of what other items may write.
bool observes_others(const llvm::Instruction &instruction);

/// Whether it is an atomic or volatile write to what other items may read.
bool signals_others(const llvm::Instruction &instruction);

/// Whether it is an atomic or volatile access to a buffer, through which threads can synchronize.
bool links_threads(const llvm::Instruction &instruction);

/// Whether it is a fence, or an atomic access that is more than relaxed.
bool orders_accesses(const llvm::Instruction &instruction);

/// Whether the group must pass a fence at its barriers, for another thread to see them in order.
bool needs_fence_at_barriers(const llvm::Function &item);

/// The reads that can follow an observation with no barrier between. A lock may guard them, so
/// items that take turns can find different values at one address without any race.
llvm::DenseSet<const llvm::Instruction *> reads_after_observations(const llvm::Function &item);

/// Whether `instruction` changes what other work-items, or later regions of this one, can see.
bool has_outward_effect(const llvm::Instruction &instruction);

} // namespace cpudev::compiler
