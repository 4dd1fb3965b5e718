// Builds the code of a read or a write of an image, as the OpenCL specification's section "Image
// Addressing and Filtering" has it.
//
// Each index is frozen and then clamped to the image, or for a write compared with its size, as
// the last step before it makes an address. So no coordinate reaches outside, whatever came before.
// Where the specification defines no result, a read gives a pixel of the edge.
//
// A sampler or a format that is a constant leaves only its own code.
#pragma once

#include "ir/image.hpp"
#include "ir/vector_unit.hpp"
#include "target/image.hpp"

namespace cpudev::compiler {

struct ImageAccess {
  const target::ImageType &type;
  /// A value for each of the descriptor's members.
  llvm::ArrayRef<llvm::Value *> fields;
  /// A scalar for each of the type's axes.
  llvm::ArrayRef<llvm::Value *> coordinates;
};

/// `sampler` is an i32, and the result a vector of type `colour`.
llvm::Value *emit_image_read(llvm::IRBuilderBase &builder, const ImageAccess &access,
                             llvm::Value *sampler, llvm::Type *colour, const VectorUnit &unit);

void emit_image_write(llvm::IRBuilderBase &builder, const ImageAccess &access, llvm::Value *colour);

} // namespace cpudev::compiler
