// index-vectors-in-memory: reads an element of a long OpenCL vector through memory if its index is
// not constant. In vectorized code, the choice would take a select for each element.
//
//   extractelement %v, %i   becomes   store %v, %copy; load %copy[freeze(%i) & (count - 1)]
//
// How it works. It takes vectors of 8 or more elements, if their count is a power of two. The reads
// of one vector in one block share a copy. Code that will not be vectorized stays as it is.
//
// Why it is correct. The copy is private, and is stored before the block's first read. An index
// that is out of range or poison gave poison; frozen and masked, it gives some element. Vectors
// whose elements are packed more tightly than an array's, such as those of i1, stay.
//
// Cost. Linear in the function.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void index_vectors_in_memory(llvm::Function &item, Compilation &compilation);

} // namespace cpudev::compiler
