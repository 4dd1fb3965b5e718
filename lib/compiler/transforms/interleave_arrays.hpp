// interleave-arrays: lays out the private arrays of many work-items element by element. The same
// element of neighbouring items is then one vector in memory, and an access at a uniform index
// needs no gather.
//
//   element e of item i is at   i * size + e * element_size
//   and then at                 i * element_size + e * element_size * items
//
// How it works. It multiplies every offset into the array by the number of items. Fills and copies
// of a constant length first become loops over elements. Whoever allocates the copies then starts
// each item's one element after the previous item's.
//
// Why it is correct. The new layout maps elements one to one, so it needs every access to be of
// exactly one element. All must have one size, a power of two that divides every offset. And the
// array's address must go only into offsets, loads, stores, fills and copies. Any other use, such
// as a call, a phi or a cast to the generic address space, leaves the array to interleave_webs.hpp.
//
// Cost. Linear in the uses of the array.
#pragma once

#include <llvm/IR/Instructions.h>

namespace cpudev::compiler {

/// Multiplies every offset into `variable` by `items`, and returns the size of its elements, which
/// is the distance from one item's copy to the next. If its uses do not allow that, it changes
/// nothing and returns zero.
uint64_t interleave_variable(llvm::AllocaInst &variable, llvm::Value *items);

/// Interleaves all that it can of the function's variables, and records their strides.
void interleave_arrays(llvm::Function &function, unsigned lanes);

} // namespace cpudev::compiler
