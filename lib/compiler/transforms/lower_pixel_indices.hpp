// lower-pixel-indices: turns a float coordinate into the index of its pixel. Where the coordinate
// is an integer plus a constant, the index keeps that integer's stride, so that neighbouring
// work-items load a block.
//
//   pixel_index((float)x + 0.5f - 1.0f)   becomes   x - 1
//
// Terms. A pixel index is the floor of a coordinate that is near the image. For any other
// coordinate it is some number that lies, like the next one, outside every image on the same side.
//
// How it works. lower-images leaves a call for each, so that loops are unrolled and constants
// folded first. This pass follows the coordinate back through sums with constants, to a conversion
// from an integer. If it finds none, it clamps the float and rounds it down.
//
// Why it is correct. The constants are small multiples of 1/4, so every sum is exact for an integer
// of up to 2^21. A larger integer gives a coordinate outside the image, whatever is rounded, and it
// is clamped so that its own sum does not wrap.
//
// Cost. Linear in the calls.
#pragma once

#include "ir/vector_unit.hpp"

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {

void lower_pixel_indices(llvm::Function &function, const VectorUnit &unit);

/// Gives an i32, for a float.
llvm::Value *call_pixel_index(llvm::IRBuilderBase &builder, llvm::Value *coordinate);

/// Clamps a float to a little beyond the largest image. A NaN lies before it.
llvm::Value *emit_near_image(llvm::IRBuilderBase &builder, llvm::Value *coordinate);

llvm::Value *emit_floor(llvm::IRBuilderBase &builder, llvm::Value *value, const VectorUnit &unit);

} // namespace cpudev::compiler
