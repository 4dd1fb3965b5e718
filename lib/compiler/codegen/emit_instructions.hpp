// emit-instructions: puts an instruction in place of each call that stands for one.
#pragma once

#include <llvm/IR/Module.h>

namespace cpudev::compiler {

void emit_instructions(llvm::Module &module);

} // namespace cpudev::compiler
