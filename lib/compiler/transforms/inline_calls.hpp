// inline-calls: makes each kernel one function, since later passes do not follow barriers or
// work-item ids through calls.
//
// How it works. It visits callees before their callers. In each function it promotes variables to
// values and inlines every call of a function that has code, whatever `noinline` or `optnone` say.
// Only outlined built-ins stay as calls. A function that then holds a barrier loses `restrict` on
// its parameters. Recursion fails the build, and so does an alloca of variable size: later passes
// need the size of all private memory.
//
// Why it is correct. Inlining keeps the meaning of the code. LLVM takes `restrict` to mean that no
// call can touch the memory, but at a barrier other work-items do. The attribute goes before the
// function is itself inlined, so it never turns into alias metadata either.
//
// Cost. Linear in the inlined code, which can be exponential in the source. A function of over
// 2,000,000 instructions fails the build.
#pragma once

#include "ir/compilation.hpp"

#include <llvm/IR/InstrTypes.h>

namespace cpudev::compiler {

void inline_calls(llvm::Module &module, Compilation &compilation);

/// For a direct call of a function that has code.
void inline_call(llvm::CallBase &call);

} // namespace cpudev::compiler
