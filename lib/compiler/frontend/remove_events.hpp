// remove-events: removes the variables that hold an event or a sampler. Clang gives these opaque
// types, which no back end can load or store.
//
// How it works. Each use of an opaque value becomes a null constant, and the instructions that
// store, load or choose such a value go. Calls stay. Their opaque parameters go with the inlining.
//
// Why it is correct. An event holds nothing: a copy is done when its call returns, and a wait is a
// barrier. No built-in takes a sampler. The language has no operator that reads either.
//
// Cost. Linear in the function.
#pragma once

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

void remove_events(llvm::Function &function);

} // namespace cpudev::compiler
