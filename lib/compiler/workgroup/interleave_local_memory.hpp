// Gives each of several fused groups its own local memory, laid out word by word. The same word of
// all the groups is then one vector, however an item computes its index.
//
//   the word at offset o of group g is at   o * groups + g * word
//
// Terms. The word is the largest size that divides the size and the alignment of every access.
//
// How it works. Local arguments get constant places after the kernel's variables. Pointers keep
// the values that they would have with one group. Each access is split into words, and only its
// addresses are mapped.
//
// Why it is correct. The map is one to one on whole words, and each access is of whole words. It
// must be applied to every access, so a local pointer may go only into offsets, comparisons, phis
// and selects, and accesses through it must be loads, stores and atomics of one word.
//
// Cost. Linear in the function.
#pragma once

#include "target/launch_shape.hpp"

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

/// The bytes of one group's variables and arguments together.
uint64_t total_local_bytes(const llvm::Function &item, const target::LaunchShape &shape);

bool can_interleave_local_memory(const llvm::Function &item);

/// The local id on axis 0 tells the groups apart.
void interleave_local_memory(llvm::Function &item, const target::LaunchShape &shape,
                             unsigned groups);

} // namespace cpudev::compiler
