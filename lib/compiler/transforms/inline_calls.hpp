// inline-calls: makes each kernel one function, but for its calls of subroutines
// (ir/subroutine.hpp). Later passes do not follow barriers through calls.
//
// How it works. It visits callees before their callers. In each function it promotes variables to
// values, and inlines the calls of all functions that have code but subroutines and outlined
// built-ins. inlining_policy.hpp then decides whether the function becomes a subroutine, or for a
// kernel, which subroutines it inlines too. A function that holds a barrier, or a call that
// communicates, loses `restrict` on its parameters. A cycle of calls fails the build, as does an
// alloca of variable size: later passes need the size of all private memory. Last, pass_copies.hpp
// frees variables from the calls that stay.
//
// Why it is correct. Inlining keeps the meaning of the code. LLVM takes `restrict` to mean that no
// call can touch the memory, but at a barrier other work-items do. The attribute goes before the
// function is itself inlined, so it never turns into alias metadata either.
//
// Cost. Linear in the inlined code. That is linear in the source, except that a function that
// cannot be a subroutine is copied for each call path. A function of over 2,000,000 instructions
// fails the build.
#pragma once

#include "ir/compilation.hpp"

#include <llvm/IR/Instructions.h>

namespace cpudev::compiler {

void inline_calls(llvm::Module &module, Compilation &compilation);

/// Inlines `calls`, which are in the function's order, and promotes variables. Returns whether
/// there were any.
bool inline_all(llvm::Function &function, llvm::ArrayRef<llvm::CallInst *> calls,
                Compilation &compilation);

/// For a direct call of a function that has code.
void inline_call(llvm::CallBase &call);

} // namespace cpudev::compiler
