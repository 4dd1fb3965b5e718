// Builds the code that loads and stores one pixel, with the conversions of the OpenCL
// specification's section "Conversion Rules".
//
// A format is the i32 of ImageField::Format, and must be supported. For a constant one the code has
// no branch, and one access of the whole pixel. For any other it is a call of a function that has
// that code for a few common formats, and a loop over the channels for the rest.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {

/// Red, green, blue and alpha: four scalars, or one vector where a pixel is stored as that.
using Colour = llvm::SmallVector<llvm::Value *, 4>;

llvm::Value *as_vector(llvm::IRBuilderBase &builder, const Colour &colour);

/// As an i32.
llvm::Value *emit_pixel_bytes(llvm::IRBuilderBase &builder, llvm::Value *format);

/// The components are of type `component`. Unless `is_inside` holds, they are the border's.
Colour load_pixel(llvm::IRBuilderBase &builder, llvm::Value *format, llvm::Value *address,
                  llvm::Value *is_inside, llvm::Type *component);

/// `colour` is a vector.
void store_pixel(llvm::IRBuilderBase &builder, llvm::Value *format, llvm::Value *address,
                 llvm::Value *colour);

} // namespace cpudev::compiler
