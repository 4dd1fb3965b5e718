// name-symbols: replaces Clang's mangled symbols with neutral ones, and keeps the program's symbols
// distinct from those that generated code uses.
//
// How it works. An overloaded function that is only declared is taken for a built-in, and gets the
// symbol of ir/builtin.hpp. One that the program defines gets its readable name, unless it is a
// kernel, which the host finds by its symbol. A definition gets the suffix ".cl" if generated code
// could call a function of its name. Each renamed function keeps its name in the source as a fact.
//
//   declare @_Z3maxjj     becomes   declare @"cpudev.builtin.max(uint, uint)"
//   define @_Z3maxjj      becomes   define @"cl.max(uint, uint)"
//   define @memset        becomes   define @memset.cl
//
// Why it is correct. The program is closed, so its symbols matter to nothing outside it. None of
// them keeps the reserved prefix: a helper or a variable is renamed, and a declaration or a kernel
// fails the build. So a built-in never reaches a function of the program. A declaration whose
// parameters are not those that its symbol states is no built-in, and check-program reports it.
//
// Cost. Linear in the symbols.
#pragma once

#include <llvm/IR/Module.h>

namespace cpudev::compiler {

void name_symbols(llvm::Module &module);

/// The same step for the library of built-ins, which Clang compiles too. It names only the
/// overloads of `name`, so a program pays only for the few that it looks for.
void name_library_overloads(llvm::Module &library, llvm::StringRef name);

} // namespace cpudev::compiler
