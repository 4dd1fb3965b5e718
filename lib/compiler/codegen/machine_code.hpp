// The output of a finished module: an object file, assembly, or LLVM's IR as text.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <string>

namespace cpudev::compiler {

std::string generate_code(llvm::Module &module, llvm::TargetMachine &machine,
                          llvm::CodeGenFileType type);

std::string print_llvm(const llvm::Module &module);

} // namespace cpudev::compiler
