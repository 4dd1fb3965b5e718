// strengthen-atomics: makes relaxed atomic updates acquire and release in a kernel that seems to
// synchronize with them. OpenCL C 1.2 has only relaxed atomics, and programs build locks and flags
// from them all the same.
//
// How it works. A kernel seems to synchronize if it uses the result of an atomic or volatile read
// of global memory, and either fences global memory or has a loop that may wait
// (analysis/waiting.hpp). Each relaxed read-modify-write that may reach global memory is then
// strengthened. Atomic loads and stores stay as they are: the versions that have them can state an
// order. A subroutine cannot tell what its callers do, so all its updates are strengthened.
//
// Why it is correct. A stronger order allows only executions that the weaker one allows. A wrong
// guess costs speed, or leaves the program with the order that it asked for.
//
// Cost. Linear in the function, plus one search for waiting loops.
#pragma once

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

void strengthen_atomics(llvm::Function &item);

} // namespace cpudev::compiler
