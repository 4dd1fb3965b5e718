// The blocks that seldom run, such as a built-in's slow path. Estimates of cost leave them out.
#pragma once

#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

namespace cpudev::compiler {

/// By the weights of a branch or a select, if it has any.
bool is_rarely_taken(const llvm::Instruction &branch, unsigned successor);

/// Whether `block` has one predecessor, whose branch to it is rarely taken.
bool is_rarely_entered(const llvm::BasicBlock &block);

/// Whether the only way to `block` is through a branch that is rarely taken.
bool is_rare(const llvm::BasicBlock &block, const llvm::DominatorTree &dominators);

} // namespace cpudev::compiler
