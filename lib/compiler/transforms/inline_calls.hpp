// Makes each kernel one function, since barriers and lanes cannot be followed through calls.
#pragma once

#include "transforms/optimize.hpp"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/Support/Error.h>

namespace cpudev::compiler {

/// Inlines all that `kernels` call, except outlined built-ins. Fails on recursion.
llvm::Error flatten_calls(llvm::ArrayRef<llvm::Function *> kernels, Optimizer &optimizer);

void inline_call(llvm::CallBase &call);

bool is_barrier(const llvm::Instruction &instruction);

} // namespace cpudev::compiler
