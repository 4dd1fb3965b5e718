// Makes each kernel one function, since barriers and lanes cannot be followed through calls.
#pragma once

#include "transforms/optimize.hpp"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/Support/Error.h>

namespace cpudev::compiler {

/// Inlines all that the kernels call, except outlined built-ins. Fails on recursion.
void inline_calls(llvm::Module &module, Compilation &compilation);

void inline_call(llvm::CallBase &call);

} // namespace cpudev::compiler
