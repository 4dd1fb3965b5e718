// Makes a function that the SPIR-V translator wrote say what one of Clang's does.
//
// - A kernel's parameters get Clang's metadata. SPIR-V has no signs, and compilers make up the
//   types that pointers point to, so only a floating-point value has a scalar type.
// - Functions and calls are convergent, since any may lead to a barrier.
// - Aliasing scopes go. They hold for one call of a function that has been inlined, but SPIR-V does
//   not say where that call began, so LLVM would apply them across the iterations of a loop.
// - Variables go to the entry block. The translator puts its own where it first needs them.
// - The blocks of each loop come together. transforms/anchor_loops.hpp takes a block between a
//   loop's header and latch to be in its text, but SPIR-V may put what follows the loop there.
#pragma once

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

void adapt_spirv_function(llvm::Function &function);

} // namespace cpudev::compiler
