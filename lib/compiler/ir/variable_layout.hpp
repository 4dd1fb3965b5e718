// Where a module records the layout of its program-scope variables
// (frontend/program_variables.hpp).
#pragma once

#include "target/variables.hpp"

#include <llvm/IR/Module.h>

namespace cpudev::compiler {

void set_variable_offset(llvm::GlobalVariable &variable, uint64_t offset);
/// Nothing for a variable that is no part of the program's instance.
std::optional<uint64_t> variable_offset(const llvm::GlobalVariable &variable);

void set_variable_layout(llvm::Module &module, const target::Variables &layout);
/// Its size is zero if the program has no such variables.
target::Variables variable_layout(const llvm::Module &module);

} // namespace cpudev::compiler
