// lower-fences: turns calls of the fence intrinsic into LLVM's fences, and keeps LLVM from
// duplicating barriers, each of which must stay one place in the code.
//
// How it works. A relaxed fence is dropped, a sequentially consistent one stays so, and any other
// both acquires and releases. A fence whose flags leave out global memory gets the scope of one
// thread, and so binds only the compiler. An order or flags that are not constant count as the
// strongest.
//
// Why it is correct. No fence is weaker than the program asked for. One thread runs a whole group,
// so no other thread sees its local memory. A local fence must still bind the compiler, since the
// work-items of a vector interleave at every instruction.
//
// Cost. Linear in the function.
#pragma once

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

void lower_fences(llvm::Function &item);

} // namespace cpudev::compiler
