// lower-pixel-indices: turns a float coordinate into the index of its pixel. Where the coordinate
// is a sum of integers, constants and shifts, the index keeps their stride, so that neighbouring
// work-items load a block.
//
//   pixel_index((float)x + 0.5f - 1.0f)   becomes   x - 1
//
// Terms. A pixel index is the floor of a coordinate that is near the image. For any other
// coordinate it is some number that lies, like the next one, outside every image on the same side.
// A shift is any other float that work-items share, such as a parameter or a loop's counter.
//
// How it works. lower-images leaves a call for each, so that loops are unrolled and constants
// folded first. This pass follows the coordinate back through sums, to constants, shifts and
// conversions from integers. If it finds anything else, it clamps the float and rounds it down.
//
// Why it is correct. The constants are multiples of 1/4, and add up to less than the longest axis.
// So every sum is exact for a lone integer of up to twice that. A larger one gives a coordinate
// outside the image, whatever is rounded, and is clamped so that its own sum does not wrap. Several
// integers could cancel, so a select takes the rounded float unless all are small.
//
// A sum with shifts may round. But rounding is monotonic, so the sum lies between the two exact
// ones that have the shifts rounded down and up to 1/16. The select takes the rounded float unless
// those lie in one pixel.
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
