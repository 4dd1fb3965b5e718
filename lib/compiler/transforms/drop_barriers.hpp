// drop-barriers: removes the barriers of a kernel whose groups have one work-item.
//
// How it works. A barrier becomes a fence if another thread could tell that it is missing, and
// otherwise goes. LLVM then simplifies across it.
//
// Why it is correct. A work-item that is alone in its group has none to wait for, and sees its own
// writes. What is left of a barrier is its fence. A kernel that may wait keeps its barriers, since
// they may be all that makes it read a flag again.
//
// Cost. Linear in the function, and optimize-items once more if a barrier has gone.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void drop_barriers(llvm::Function &item, Compilation &compilation);

} // namespace cpudev::compiler
