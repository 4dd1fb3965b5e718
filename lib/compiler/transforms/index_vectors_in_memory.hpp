// index-vectors-in-memory: in lanes, choosing among the elements of a long vector would take a
// select for each of them. This stores the vector, and loads the element.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void index_vectors_in_memory(llvm::Function &item, Compilation &compilation);

} // namespace cpudev::compiler
