// lower-local-atomics: turns atomic updates of local memory into plain loads and stores, which need
// no lock on the cache line.
//
// How it works. LLVM expands each atomicrmw and cmpxchg whose pointer is in the local address
// space. One through a generic pointer may reach a buffer, and stays atomic.
//
// Why it is correct. One thread runs a whole group, so no other touches its local memory. The pass
// runs after the vectorizer, so no other work-item comes between the load and the store.
//
// Cost. Linear in the function's size.
#pragma once

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

void lower_local_atomics(llvm::Function &function);

} // namespace cpudev::compiler
