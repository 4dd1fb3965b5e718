// make-items: moves the body of each kernel into an item function (ir/item.hpp), whose parameters
// give later passes a work-item's ids and sizes as plain values.
//
//   k(%out)   becomes   k.item(%global_id.0, ..., %deferred_adds, %out)
//
// How it works. The new function takes the fields and then the kernel's parameters, which keep only
// `restrict` of their attributes. Local ids and sizes get their ranges. A struct that is passed by
// value is copied to a private variable. Facts record what the entry needs of the kernel, which is
// then erased. A subroutine gets the fields in the same way, and each call passes its caller's.
// A kernel of hundreds of parameters loads the later ones from the launch's arguments at each use.
//
// Why it is correct. The runtime refuses a launch whose groups exceed the largest size or differ
// from the required one, so the ranges hold. All work-items share the launch's arguments, and each
// writes only its own copy of a struct. After inline-calls, no code that can run calls a kernel. A
// subroutine copies a struct before it does anything else, and so gets the value at the call.
//
// Cost. Linear in the kernel's blocks and the uses of its parameters.
#pragma once

#include <llvm/IR/Module.h>

namespace cpudev::compiler {

void make_items(llvm::Module &module);

} // namespace cpudev::compiler
