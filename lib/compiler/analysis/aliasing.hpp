// Whether two pointers can reach the same memory. Every pass asks here, and so do LLVM's.
//
// Terms. Private, local and global memory are three stores that share no byte. Constant memory is
// part of global memory, and no launch writes what it reads as constant. A generic pointer may
// point into any store. A pointer's object is the parameter or variable that it was derived from.
//
// How it works. Two pointers do not alias if they can point into no common store, or if their
// objects are distinct and one is a variable or a `restrict` parameter. A pointer that is not in a
// named address space takes its object's space if that is a named one, and may otherwise point
// anywhere.
//
// Why it is correct. No language that the front end reads lets a pointer in one named space reach
// another store. The test ignores offsets and which work-item runs, so its answer holds between
// any two work-items, lanes or iterations of a loop.
//
// Cost. A query walks each pointer's chain of address arithmetic once.
#pragma once

#include <llvm/Analysis/AliasAnalysis.h>

namespace cpudev::compiler {

/// The parameter or variable that `pointer` points into, or else the last value that is known to.
const llvm::Value *object_of(const llvm::Value *pointer);

/// `address_space` is private, local or global memory. The last includes constant memory.
bool may_point_to(const llvm::Value *pointer, unsigned address_space);

/// Whether nothing writes what it points to while the kernel runs.
bool is_read_only(const llvm::Value *pointer);

/// Whether the order of two accesses through these pointers can matter, if one of them writes.
bool may_alias(const llvm::Value *one, const llvm::Value *other);

/// Tells LLVM's passes about address spaces. They work out the rest of may_alias() themselves.
struct AddressSpaceAliasing : llvm::AnalysisInfoMixin<AddressSpaceAliasing> {
  struct Result : llvm::AAResultBase {
    Result() = default;
    llvm::AliasResult alias(const llvm::MemoryLocation &one, const llvm::MemoryLocation &other,
                            llvm::AAQueryInfo &, const llvm::Instruction *);
    llvm::ModRefInfo getModRefInfoMask(const llvm::MemoryLocation &location, llvm::AAQueryInfo &,
                                       bool);
    bool invalidate(llvm::Function &, const llvm::PreservedAnalyses &,
                    llvm::FunctionAnalysisManager::Invalidator &) {
      return false;
    }
  };

  Result run(llvm::Function &, llvm::FunctionAnalysisManager &) { return Result(); }

  static inline llvm::AnalysisKey Key;
};

} // namespace cpudev::compiler
