// What it costs vectorized code to hold OpenCL's vectors, such as float4, in either of two layouts.
//
// Terms. A whole vector has each work-item's elements side by side, as memory has. A split one has
// a register for each element. Going from one to the other is a transposition.
//
// How it works. Costs count instructions on registers, for as many work-items as a register has
// 32-bit lanes. They follow what vectorize/operations.cpp builds.
//
// Why it is correct. The estimates choose between forms that are all correct.
//
// Cost. Linear in an instruction's users and elements.
#pragma once

#include "analysis/shapes.hpp"
#include "ir/vector_unit.hpp"

#include <llvm/IR/Instructions.h>

namespace cpudev::compiler {

/// Whether the vectorizer has the elements of `value` at hand, and its whole form only from those.
bool is_held_split(const llvm::Value *value);

/// Whether the element goes into a whole vector by a blend. Otherwise the vector is put together
/// from all its elements.
bool is_blended_in(const llvm::InsertElementInst &insert);

/// Whether it turns a vector of conditions into the bits of an integer.
bool is_mask_to_bits(const llvm::Instruction &instruction);

/// The shuffles that `instruction` needs where vectors are whole.
double shuffles_if_whole(const llvm::Instruction &instruction, const Shapes &shapes);

/// The same where they are split, with the instructions that it loses to half-empty registers and
/// to spills.
double shuffles_if_split(const llvm::Instruction &instruction, const Shapes &shapes,
                         const VectorUnit &unit);

} // namespace cpudev::compiler
