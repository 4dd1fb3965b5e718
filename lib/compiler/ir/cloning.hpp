// New instructions and functions that take after existing ones.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/Function.h>

namespace cpudev::compiler {

/// A copy that is in no block yet, with what `replacement` gives for each operand.
llvm::Instruction *copy_with_operands(const llvm::Instruction &instruction,
                                      llvm::function_ref<llvm::Value *(llvm::Use &)> replacement);

/// An empty internal function with the attributes and facts of `model`, just before it.
llvm::Function *create_sibling(llvm::Function &model, llvm::FunctionType *type,
                               const llvm::Twine &name);

/// The same, with the parameters of `model` followed by `more`.
llvm::Function *create_extended(llvm::Function &model, llvm::Type *result,
                                llvm::ArrayRef<llvm::Type *> more, const llvm::Twine &name);

} // namespace cpudev::compiler
