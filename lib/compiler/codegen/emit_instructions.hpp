// emit-instructions: replaces each call that stands for an x86 instruction by LLVM's intrinsic for
// it. Until here the call has the form of a scalar function or its vector form, so the vectorizer
// can widen it: see builtins/external.hpp.
//
// How it works. The callee's name gives the instruction and the precision, and its type the size of
// the register. A scalar call fills a 128-bit register with each argument, and takes the first
// lane.
//
// Why it is correct. Each of these instructions works lane by lane. Where the intrinsic takes a
// mask and a rounding mode, it gets all lanes and the current mode.
//
// Cost. Linear in the module's functions and the calls.
#pragma once

#include <llvm/IR/Module.h>

namespace cpudev::compiler {

void emit_instructions(llvm::Module &module);

} // namespace cpudev::compiler
