// link-builtins: defines every built-in that the module calls, so that it can be inlined.
//
// How it works. A built-in is a declaration with a symbol of ir/builtin.hpp. Its body comes from
// the first of these that has one:
//
// 1. a family of generate.hpp that writes IR: atomics, conversions, selections, loads and stores,
//    asynchronous copies, and images;
// 2. the library in OpenCL C, for the same overload;
// 3. the library's scalar overload, applied to each element;
// 4. for halves, the same function of floats.
//
// Calls of printf are rewritten one by one. LLVM's linker then copies in what the module needs of
// the library, with internal linkage.
//
// Why it is correct. A body is used only if the name, the parameters and the result all fit.
// Anything else is an overload that the program declared and left undefined, and fails the build.
// The program's own functions have other symbols, so no built-in calls one of them.
//
// Cost. Linear in the overloads that are used. The library is read function by function, and not
// at all if the families serve the whole module.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void link_builtins(llvm::Module &module, Compilation &compilation);

} // namespace cpudev::compiler
