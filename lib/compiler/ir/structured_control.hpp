// Structured control flow for code that is being built. Variables are allocas, promoted later.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {

enum class Odds : uint8_t { Even, Likely };

/// A block at the end of the builder's function.
llvm::BasicBlock *add_block(llvm::IRBuilderBase &builder, const llvm::Twine &name = "");

llvm::AllocaInst *add_variable(llvm::IRBuilderBase &builder, llvm::Type *type);
llvm::Value *read(llvm::IRBuilderBase &builder, llvm::AllocaInst *variable);

/// Of two unsigned integers.
llvm::Value *lesser(llvm::IRBuilderBase &builder, llvm::Value *one, llvm::Value *other);

void branch_on(llvm::IRBuilderBase &builder, llvm::Value *condition, llvm::BasicBlock *taken,
               llvm::BasicBlock *otherwise, Odds odds);

void build_if(llvm::IRBuilderBase &builder, llvm::Value *condition,
              llvm::function_ref<void()> body);

/// Builds only the arm that is needed if `condition` is true already. Arms return a value or null.
llvm::Value *build_choice(llvm::IRBuilderBase &builder, llvm::Value *condition, Odds odds,
                          llvm::function_ref<llvm::Value *()> taken,
                          llvm::function_ref<llvm::Value *()> otherwise);

/// Runs `body` at least once, and again while it returns true.
void build_repeat(llvm::IRBuilderBase &builder, llvm::function_ref<llvm::Value *()> body);

/// Runs `body` for 0, `step` and so on below `end`, which is above zero.
void build_count(llvm::IRBuilderBase &builder, llvm::Value *end, llvm::Value *step,
                 llvm::function_ref<void(llvm::Value *)> body);

} // namespace cpudev::compiler
