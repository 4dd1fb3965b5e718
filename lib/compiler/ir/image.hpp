// Images and samplers in the neutral form.
//
// An image is a pointer to global memory and a sampler one to constant memory, but neither points
// to anything. An image only tells the kernel's images apart, and a sampler's bits are those of
// target::Sampler. The built-ins pass them to these operations, which lower-images replaces:
//
//   %width = call i32 @cpudev.image.field.i32(ptr addrspace(1) %image, i32 FIELD)
//   %colour = call <4 x float> @cpudev.image.read.v4f32.v2i32(
//       ptr addrspace(1) %image, i32 TYPE, <2 x i32> %coordinates, ptr addrspace(2) %sampler)
//   call void @cpudev.image.write.v4f32.v2i32(
//       ptr addrspace(1) %image, i32 TYPE, <2 x i32> %coordinates, <4 x float> %colour)
//
// FIELD is an ImageField, and TYPE the number of a row of target::image_types. A colour has four
// floats or four integers. Only a kernel can have an operation, so no subroutine does.
#pragma once

#include "ir/address_space.hpp"
#include "ir/facts.hpp"

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {

namespace fact {

/// The numbers of a kernel's parameters that are images, and of those that are samplers.
inline constexpr Numbers image_parameters{"cpudev.image-parameters"};
inline constexpr Numbers sampler_parameters{"cpudev.sampler-parameters"};

} // namespace fact

inline llvm::PointerType *image_handle_type(llvm::LLVMContext &context) {
  return llvm::PointerType::get(context, space::global_memory);
}

inline llvm::PointerType *sampler_handle_type(llvm::LLVMContext &context) {
  return llvm::PointerType::get(context, space::constant_memory);
}

/// The members of target::ImageDescriptor, in order. The low half of `Format` is the order.
enum class ImageField : uint8_t {
  Pixels,
  RowPitch,
  SlicePitch,
  Width,
  Height,
  Depth,
  Format,
  /// No member, but it follows from the format.
  PixelBytes
};
inline constexpr unsigned descriptor_members = llvm::to_underlying(ImageField::PixelBytes);

llvm::Type *image_field_type(ImageField field, llvm::LLVMContext &context);

enum class ImageOperation : uint8_t { Field, Read, Write };

std::optional<ImageOperation> image_operation(const llvm::Instruction &instruction);

llvm::Value *call_image_field(llvm::IRBuilderBase &builder, llvm::Value *image, ImageField field);
llvm::Value *call_image_read(llvm::IRBuilderBase &builder, llvm::Type *colour, llvm::Value *image,
                             unsigned type, llvm::Value *coordinates, llvm::Value *sampler);
llvm::Value *call_image_write(llvm::IRBuilderBase &builder, llvm::Value *image, unsigned type,
                              llvm::Value *coordinates, llvm::Value *colour);

} // namespace cpudev::compiler
