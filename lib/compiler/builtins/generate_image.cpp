// read_image*, write_image* and get_image_*, as the operations of ir/image.hpp.
#include "builtins/generate.hpp"

#include "ir/image.hpp"
#include "ir/structured_control.hpp"
#include "target/image.hpp"

namespace cpudev::compiler {
namespace {

const target::ImageType &type_of_image(const Definition &body) {
  return target::image_types[body.parameter(0).image_type];
}

/// The type of a colour, for what follows read_image or write_image in a name. Null if none fits.
llvm::Type *colour_type(Definition &body, llvm::StringRef suffix) {
  if (type_of_image(body).is_depth) {
    return suffix == "f" ? body.getFloatTy() : nullptr;
  }
  llvm::Type *component = suffix == "f"                     ? body.getFloatTy()
                          : suffix == "h"                   ? body.getHalfTy()
                          : suffix == "i" || suffix == "ui" ? body.getInt32Ty()
                                                            : nullptr;
  return component != nullptr ? llvm::FixedVectorType::get(component, 4) : nullptr;
}

/// The operations take no halves.
llvm::Type *operation_colour(Definition &body, const llvm::Type *colour) {
  return llvm::FixedVectorType::get(
      colour->isFPOrFPVectorTy() ? body.getFloatTy() : body.getInt32Ty(), 4);
}

bool are_coordinates(const Definition &body, unsigned index, ElementKind element) {
  const unsigned count = type_of_image(body).axes();
  return body.parameter(index) == BuiltinType{element, count == 3 ? 4 : count};
}

llvm::Value *define_image_read(Definition &body, const llvm::Type *colour) {
  const unsigned last = body.function.arg_size() - 1;
  const bool is_sampled = last == 2 && body.parameter(1) == BuiltinType{ElementKind::Sampler};
  if (body.result_type() != colour || (last != 1 && !is_sampled) ||
      !(are_coordinates(body, last, ElementKind::Int) ||
        (is_sampled && are_coordinates(body, last, ElementKind::Float)))) {
    return nullptr;
  }
  llvm::Value *sampler = is_sampled ? body.argument(1)
                                    : body.CreateIntToPtr(body.getInt64(target::Sampler{}.bits()),
                                                          sampler_handle_type(body.getContext()));
  llvm::Value *result = call_image_read(body, operation_colour(body, colour), body.argument(0),
                                        body.parameter(0).image_type, body.argument(last), sampler);
  if (!colour->isVectorTy()) {
    return body.CreateExtractElement(result, uint64_t{0});
  }
  return colour->isFPOrFPVectorTy() ? body.CreateFPTrunc(result, body.result_type()) : result;
}

llvm::Value *define_image_write(Definition &body, const llvm::Type *colour) {
  if (body.function.arg_size() != 3 || !body.result_type()->isVoidTy() ||
      !are_coordinates(body, 1, ElementKind::Int) || body.argument(2)->getType() != colour) {
    return nullptr;
  }
  llvm::Value *value = body.argument(2);
  if (!colour->isVectorTy()) {
    value = body.CreateVectorSplat(4, value);
  } else if (colour->isFPOrFPVectorTy()) {
    value = body.CreateFPExt(value, operation_colour(body, colour));
  }
  return call_image_write(body, body.argument(0), body.parameter(0).image_type, body.argument(1),
                          value);
}

llvm::Value *size_on_axis(Definition &body, unsigned axis) {
  return call_image_field(body, body.argument(0),
                          static_cast<ImageField>(llvm::to_underlying(ImageField::Width) + axis));
}

llvm::Value *define_image_query(Definition &body, llvm::StringRef what) {
  const target::ImageType &type = type_of_image(body);
  llvm::Type *result = body.result_type();
  if (what == "dim" && type.dimensions > 1 &&
      result == llvm::FixedVectorType::get(body.getInt32Ty(), type.dimensions == 2 ? 2 : 4)) {
    llvm::Value *sizes = llvm::Constant::getNullValue(result);
    for (unsigned axis = 0; axis < type.dimensions; ++axis) {
      sizes = body.CreateInsertElement(sizes, size_on_axis(body, axis), axis);
    }
    return sizes;
  }
  if (what == "array_size" && type.is_array && result->isIntegerTy(64)) {
    return body.CreateZExt(size_on_axis(body, type.dimensions), result);
  }
  if (!result->isIntegerTy(32)) {
    return nullptr;
  }
  if (what == "channel_order" || what == "channel_data_type") {
    llvm::Value *format = call_image_field(body, body.argument(0), ImageField::Format);
    return what == "channel_order" ? body.CreateAnd(format, 0xffff) : body.CreateLShr(format, 16);
  }
  constexpr llvm::StringLiteral axis_names[] = {"width", "height", "depth"};
  const auto axis = static_cast<unsigned>(llvm::find(axis_names, what) - axis_names);
  return axis < type.dimensions ? size_on_axis(body, axis) : nullptr;
}

} // namespace

/// The first coordinate counts bytes. Element `i` of a work-item's value lies `i` rows down. A read
/// is clamped to the edges, and a write outside them is dropped.
llvm::Value *access_image_block(Definition &body, bool writes,
                                llvm::function_ref<llvm::Value *()> lane) {
  if (body.function.arg_size() != (writes ? 3 : 2) || type_of_image(body).axes() != 2 ||
      !are_coordinates(body, 1, ElementKind::Int) || writes != body.result_type()->isVoidTy()) {
    return nullptr;
  }
  llvm::Type *type = writes ? body.argument(2)->getType() : body.result_type();
  if (!type->isIntOrIntVectorTy() || type->getScalarSizeInBits() < 8) {
    return nullptr;
  }
  const auto field = [&](ImageField name) {
    return call_image_field(body, body.argument(0), name);
  };
  const auto coordinate = [&](uint64_t axis) {
    return body.CreateFreeze(body.CreateExtractElement(body.argument(1), axis));
  };
  const auto clamped = [&](llvm::Value *index, llvm::Value *last) {
    return body.CreateBinaryIntrinsic(
        llvm::Intrinsic::smax, body.CreateBinaryIntrinsic(llvm::Intrinsic::smin, index, last),
        body.getInt32(0));
  };
  llvm::Value *bytes = body.getInt32(type->getScalarSizeInBits() / 8);
  llvm::Value *last_start = body.CreateSub(
      body.CreateMul(field(ImageField::Width), field(ImageField::PixelBytes)), bytes);
  llvm::Value *last_row = body.CreateSub(field(ImageField::Height), body.getInt32(1));
  llvm::Value *start = body.CreateAdd(coordinate(0), body.CreateMul(lane(), bytes));
  llvm::Value *column =
      body.CreateGEP(body.getInt8Ty(), field(ImageField::Pixels), clamped(start, last_start));
  llvm::AllocaInst *values = add_variable(body, type);
  body.CreateStore(writes ? body.argument(2) : llvm::Constant::getNullValue(type), values);
  for (unsigned index = 0; index < element_count(type); ++index) {
    llvm::Value *row = body.CreateAdd(coordinate(1), body.getInt32(index));
    // A row may be shorter than one element.
    llvm::Value *is_made = body.CreateIsNotNeg(last_start);
    if (writes) {
      is_made = body.CreateAnd(
          {is_made, body.CreateICmpULE(start, last_start), body.CreateICmpULE(row, last_row)});
    }
    build_if(body, is_made, [&] {
      llvm::Value *offset = body.CreateMul(
          body.CreateZExt(clamped(row, last_row), body.getInt64Ty()), field(ImageField::RowPitch));
      llvm::Value *in_image = body.CreatePtrAdd(column, offset);
      llvm::Value *in_value = body.CreateConstGEP1_32(type->getScalarType(), values, index);
      body.CreateAlignedStore(body.CreateAlignedLoad(type->getScalarType(),
                                                     writes ? in_value : in_image, llvm::Align(1)),
                              writes ? in_image : in_value, llvm::Align(1));
    });
  }
  return read(body, values);
}

llvm::Value *generate_image(Definition &body) {
  llvm::StringRef name = body.overload.name;
  if (body.function.arg_empty() || body.parameter(0).element != ElementKind::Image) {
    return nullptr;
  }
  if (name.consume_front("get_image_")) {
    return body.function.arg_size() == 1 ? define_image_query(body, name) : nullptr;
  }
  const bool reads = name.consume_front("read_image");
  const llvm::Type *colour =
      reads || name.consume_front("write_image") ? colour_type(body, name) : nullptr;
  if (colour == nullptr) {
    return nullptr;
  }
  return reads ? define_image_read(body, colour) : define_image_write(body, colour);
}

} // namespace cpudev::compiler
