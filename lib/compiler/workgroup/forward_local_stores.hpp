// forward-local-stores: keeps in registers what one region stores in local memory for the next, if
// both are straight code. The last levels of a tree reduction then touch no memory. LLVM would
// forward a part of a vector by shifting it as one long integer.
//
// How it works. It walks each block, and remembers the stores at constant offsets from one pointer.
// A load that lies within the last store that overlaps it becomes a part of that store's value. A
// store that nothing has read by the end of the group is removed.
//
// Why it is correct. At anything else that may touch local memory, all stores are kept and
// forgotten. No other thread can reach a group's local memory,
// and OpenCL leaves its contents undefined when the next group starts.
//
// Cost. Linear in the function, as at most `most_remembered_stores` are remembered.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void forward_local_stores(llvm::Function &entry, Compilation &compilation);

} // namespace cpudev::compiler
