// describe-variables: replaces the marks of ir/debug_marks.hpp with what LLVM's back end turns into
// DWARF, and makes each region a function that a debugger knows by its kernel's name.
//
// How it works. A variable on the stack is declared where it is. For any other, a slot on the stack
// holds its address, and is declared with a dereference: without optimisation, the back end keeps
// track of nothing but such slots. A line's mark becomes a `nop`. Each function then gets its own
// copy of all its scopes, since a kernel's regions share theirs, and vector code has other types
// for the variables in them.
//
// Why it is correct. The program reads none of the new slots. A slot is null until its mark has
// run, so a debugger shows an error there, and never another variable's bytes.
//
// Cost. Linear in the functions that have marks.
#pragma once

#include <llvm/IR/Module.h>

namespace cpudev::compiler {

void describe_variables(llvm::Module &module);

} // namespace cpudev::compiler
