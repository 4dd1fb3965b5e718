// Classifies the instructions by which work-items communicate and order their accesses to memory:
// atomics, volatile accesses, fences and barriers.
//
// Terms. An observation is an atomic or volatile read of global or local memory whose result is
// used. A signal is an atomic or volatile write to such memory.
//
// How it works. Most tests look at one instruction, and ask aliasing.hpp where its pointers may
// point. A generic pointer of unknown origin so counts as both global and local.
//
// Why it is correct. One thread runs a whole group. So local memory needs ordering against the
// compiler alone, and global memory against the hardware too. Every memory scope counts as the
// widest. Volatile accesses count as atomic ones, since OpenCL C 1.2 has no atomic load or store.
// A call of a subroutine that communicates observes, signals and orders. Any other call only stands
// for plain accesses.
//
// Cost. The tests of a whole function are linear in it.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Instructions.h>

namespace cpudev::compiler {

/// The pointers through which `instruction` may touch memory. If it calls a subroutine that can
/// reach more than its arguments' objects, one of them may point anywhere.
llvm::SmallVector<const llvm::Value *, 2> pointer_operands(const llvm::Instruction &instruction);

/// Whether `pointer` may point to memory in `address_space` that a work-item may write.
bool may_be_written_in(const llvm::Value *pointer, unsigned address_space);

/// Whether it is a fence that no other thread can notice.
bool is_compiler_fence(const llvm::Instruction &instruction);

/// Whether it is a fence or a barrier for global memory.
bool fences_buffers(const llvm::Instruction &instruction);

/// Whether it is an atomic or volatile access that may reach global or local memory.
bool is_cross_item_access(const llvm::Instruction &instruction);

/// Whether it is an observation.
bool observes_others(const llvm::Instruction &instruction);

/// Whether it is a signal.
bool signals_others(const llvm::Instruction &instruction);

/// Whether it is an atomic or volatile access that may reach global memory.
bool is_cross_thread_access(const llvm::Instruction &instruction);

/// Whether it is a fence, or an atomic access that is more than relaxed.
bool orders_accesses(const llvm::Instruction &instruction);

/// Whether another thread could tell if the group passed no fence at its barriers. That takes a
/// barrier for global memory, and an access by which the threads can synchronize.
bool needs_fence_at_barriers(const llvm::Function &item);

/// The reads that can follow an observation with no barrier between. A lock may guard them, so
/// items that run one after another can find different values at one address without any race. In
/// a kernel that may wait, a fence counts as an observation, as a plain load may poll beside it.
llvm::DenseSet<const llvm::Instruction *> reads_after_observations(const llvm::Function &item);

/// Whether `instruction` changes what other work-items, or later regions of this one, can see.
bool has_outward_effect(const llvm::Instruction &instruction);

} // namespace cpudev::compiler
