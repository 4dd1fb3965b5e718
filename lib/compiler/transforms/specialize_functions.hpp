// specialize-functions: copies each function that takes or returns generic pointers, once for each
// list of address spaces that its callers pass. So generic pointers cost nothing even in a function
// that stays a call.
//
//   f(generic int *)   becomes   f(int *), f.1(global int *)
//
// specialize-subroutines does the same after inlining, which reveals the pointers in structs.
//
// How it works. Variables that hold a generic pointer become values. From each kernel down, it
// finds the spaces in each variant of a function (infer_address_spaces.hpp), and that of its
// result. It then makes the variants that calls ask for, with casts at their boundaries, and infers
// within each. A function that has many variants serves further calls with generic parameters.
//
// Why it is correct. A variant differs from its function only in casts, which keep a pointer's
// bits. A call gets a variant only if each argument is null or known to be in the parameter's
// space. The program has no cycle of calls, and takes no function's address.
//
// Cost. Linear in the variants. A module without generic pointers is only read.
#pragma once

#include <llvm/IR/Module.h>

namespace cpudev::compiler {

void specialize_functions(llvm::Module &module);

} // namespace cpudev::compiler
