// skip-idle-atomics: reads the word before an atomic minimum or maximum, and skips the update if it
// would change nothing. Most do not, and then need no lock on the cache line.
//
// How it works. Each relaxed minimum or maximum becomes an atomic load, a comparison and a branch
// around the update.
//
// Why it is correct. A skipped update counts as having run at the load, and written back what that
// read. Only a fence could order other accesses by the missing write, so the pass leaves a module
// that has one.
//
// Cost. Linear in the module's size.
#pragma once

#include <llvm/IR/Module.h>

namespace cpudev::compiler {

void skip_idle_atomics(llvm::Module &module);

} // namespace cpudev::compiler
