// The functions that the library only declares: SLEEF's, and those that stand for an instruction.
#pragma once

#include <llvm/IR/Function.h>
#include <llvm/Target/TargetMachine.h>

namespace cpudev::compiler {

/// Gives a declaration the name and the attributes that it has on `machine`.
void adapt_external(llvm::Function &declaration, const llvm::TargetMachine &machine);

/// Puts an instruction in place of each call that stands for one.
void emit_instructions(llvm::Module &module);

} // namespace cpudev::compiler
