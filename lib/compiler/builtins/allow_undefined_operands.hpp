// allow-undefined-operands: lets a program that has collective functions pass uninitialised values.
// Such programs often compute a value in one work-item only, and broadcast it:
//
//   int start; if (lane == 0) start = atomic_add(...); start = sub_group_broadcast(start, 0);
//
// Clang marks every argument `noundef`, from which LLVM would conclude that all take the branch.
//
// How it works. It removes that attribute from all functions and calls, since the value may pass
// through the program's own helpers.
//
// Why it is correct. It only withdraws a promise.
//
// Cost. Linear in a module that has such a function, and otherwise in its list of functions.
#pragma once

#include <llvm/IR/Module.h>

namespace cpudev::compiler {

void allow_undefined_operands(llvm::Module &module);

} // namespace cpudev::compiler
