// Lets sources call each other though a pointer without a qualifier is generic in one and private
// in the other. It is private in OpenCL C 1.2, and in every object of release 1.0.
//
// How it works. An overloaded function that is only declared becomes the definition whose name
// differs from it only in that. A call whose types differ from its callee's only in that gets
// casts.
//
// Why it is correct. A cast keeps a pointer's bits. A private pointer is a valid generic one, and a
// function that takes or gives a private pointer serves the callers that it served before.
//
// Cost. Linear in the functions and their calls.
#pragma once

#include <llvm/IR/Module.h>

namespace cpudev::compiler {

/// For a module that several have been linked into.
void adapt_calls(llvm::Module &module);

} // namespace cpudev::compiler
