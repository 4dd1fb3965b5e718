#include "transforms/image_access.hpp"

#include "ir/structured_control.hpp"
#include "transforms/lower_pixel_indices.hpp"
#include "transforms/pixel_formats.hpp"

namespace cpudev::compiler {
using namespace llvm;

namespace {

Value *field_of(const ImageAccess &access, ImageField field, unsigned further = 0) {
  return access.fields[to_underlying(field) + further];
}

/// The step along `axis`. Axis 0 comes last, so that a row's address is often uniform.
Value *step_along(IRBuilderBase &builder, const ImageAccess &access, Value *start, unsigned axis,
                  Value *index) {
  index = builder.CreateSExt(index, builder.getInt64Ty());
  Value *pitch = axis != 0 ? field_of(access, ImageField::RowPitch, axis - 1)
                           : emit_pixel_bytes(builder, field_of(access, ImageField::Format));
  if (const auto *bytes = dyn_cast<ConstantInt>(pitch)) {
    return builder.CreateGEP(ArrayType::get(builder.getInt8Ty(), bytes->getZExtValue()), start,
                             index);
  }
  return builder.CreatePtrAdd(
      start, builder.CreateMul(index, builder.CreateZExt(pitch, builder.getInt64Ty())));
}

class ImageReader {
public:
  ImageReader(IRBuilderBase &builder, const ImageAccess &access, Value *sampler, Type *colour,
              const VectorUnit &unit)
      : builder_(builder), access_(access), sampler_(sampler), colour_(colour), unit_(unit) {}

  Value *read() {
    // Integers are never filtered, and neither is a read at integer coordinates.
    Value *is_linear = has_float_coordinates() && colour_->isFPOrFPVectorTy()
                           ? has_bit(target::Sampler::linear_bit)
                           : builder_.getFalse();
    return choose(
        is_linear, [&] { return read_filtered(true); }, [&] { return read_filtered(false); });
  }

private:
  struct Tap {
    /// Within the image.
    Value *index;
    /// Otherwise the border stands in for the pixel.
    Value *is_inside;
  };

  /// The pixels that a read takes on one axis.
  struct Taps {
    Tap first;
    Tap second{};
    /// That of the second. Null if there is only one.
    Value *weight = nullptr;
  };

  bool has_float_coordinates() const { return access_.coordinates[0]->getType()->isFloatTy(); }
  Value *size(unsigned axis) const { return field_of(access_, ImageField::Width, axis); }
  Value *real(double value) const { return ConstantFP::get(builder_.getFloatTy(), value); }

  Value *has_bit(uint32_t bit) const {
    return builder_.CreateIsNotNull(builder_.CreateAnd(sampler_, bit));
  }

  Value *addresses_by(target::Addressing mode) const {
    return builder_.CreateICmpEQ(
        builder_.CreateAnd(sampler_, target::Sampler::addressing_mask),
        builder_.getInt32(to_underlying(mode) << target::Sampler::addressing_shift));
  }

  /// The two modes that repeat are only for normalized coordinates.
  Value *repeats_by(target::Addressing mode) const {
    return builder_.CreateAnd(addresses_by(mode), has_bit(target::Sampler::normalized_bit));
  }

  Value *choose(Value *condition, function_ref<Value *()> taken,
                function_ref<Value *()> otherwise) const {
    return condition == builder_.getFalse()
               ? otherwise()
               : build_choice(builder_, condition, Odds::Even, taken, otherwise);
  }

  Value *if_so(Value *condition, Value *value, function_ref<Value *()> changed) const {
    return choose(condition, changed, [&] { return value; });
  }

  Tap clamped(Value *index, unsigned axis) const {
    Value *last = builder_.CreateSub(size(axis), builder_.getInt32(1));
    index = builder_.CreateFreeze(index);
    Value *within = builder_.CreateBinaryIntrinsic(
        Intrinsic::smax, builder_.CreateBinaryIntrinsic(Intrinsic::smin, index, last),
        builder_.getInt32(0));
    Value *has_border = axis < access_.type.dimensions ? addresses_by(target::Addressing::clamp)
                                                       : builder_.getFalse();
    return {within, if_so(has_border, builder_.getTrue(),
                          [&] { return builder_.CreateICmpEQ(within, index); })};
  }

  Value *fraction(Value *value) const {
    return builder_.CreateFSub(value, emit_floor(builder_, value, unit_));
  }

  /// In pixels.
  Value *position(unsigned axis) const {
    Value *given = access_.coordinates[axis];
    Value *folded =
        if_so(repeats_by(target::Addressing::repeat), given, [&] { return fraction(given); });
    folded = if_so(repeats_by(target::Addressing::mirrored_repeat), folded, [&] {
      // The distance to the nearest even number. Each step is exact.
      Value *half =
          builder_.CreateFMul(builder_.CreateUnaryIntrinsic(Intrinsic::fabs, given), real(0.5));
      Value *above = builder_.CreateFMul(fraction(half), real(2));
      return builder_.CreateSelect(builder_.CreateFCmpOGT(above, real(1)),
                                   builder_.CreateFSub(real(2), above), above);
    });
    return if_so(has_bit(target::Sampler::normalized_bit), folded, [&] {
      return builder_.CreateFMul(folded, builder_.CreateSIToFP(size(axis), builder_.getFloatTy()));
    });
  }

  /// For an index that is at most one pixel outside.
  Tap wrapped(Value *index, unsigned axis) const {
    return clamped(if_so(repeats_by(target::Addressing::repeat), index,
                         [&] {
                           Value *before =
                               builder_.CreateSelect(builder_.CreateIsNeg(index),
                                                     builder_.CreateAdd(index, size(axis)), index);
                           return builder_.CreateSelect(builder_.CreateICmpEQ(index, size(axis)),
                                                        builder_.getInt32(0), before);
                         }),
                   axis);
  }

  Value *nearest_layer(Value *coordinate) const {
    // This sum rounds to the nearest even integer, and has it in its low bits.
    Value *offset = real(0x1.8p23);
    Value *sum = builder_.CreateFAdd(emit_near_image(builder_, coordinate), offset);
    return builder_.CreateSub(builder_.CreateBitCast(sum, builder_.getInt32Ty()),
                              builder_.CreateBitCast(offset, builder_.getInt32Ty()));
  }

  Taps taps_on(unsigned axis, bool is_linear) const {
    if (!has_float_coordinates()) {
      return {clamped(access_.coordinates[axis], axis)};
    }
    if (axis == access_.type.dimensions) {
      return {clamped(nearest_layer(access_.coordinates[axis]), axis)};
    }
    if (!is_linear) {
      return {wrapped(call_pixel_index(builder_, position(axis)), axis)};
    }
    Value *corner = builder_.CreateFAdd(position(axis), real(-0.5));
    Value *first = call_pixel_index(builder_, corner);
    return {wrapped(first, axis), wrapped(builder_.CreateAdd(first, builder_.getInt32(1)), axis),
            fraction(emit_near_image(builder_, corner))};
  }

  Value *interpolate(Value *first, Value *second, Value *weight) const {
    if (first == second) {
      return first;
    }
    Value *rest = builder_.CreateFSub(real(1), weight);
    if (first->getType()->isVectorTy()) {
      weight = builder_.CreateVectorSplat(4, weight);
      rest = builder_.CreateVectorSplat(4, rest);
    }
    return builder_.CreateIntrinsic(Intrinsic::fmuladd, first->getType(),
                                    {second, weight, builder_.CreateFMul(first, rest)});
  }

  /// `start` has taken the steps on the axes after those of `taps`.
  Colour filter(ArrayRef<Taps> taps, Value *start, Value *is_inside) const {
    if (taps.empty()) {
      return load_pixel(builder_, field_of(access_, ImageField::Format), start, is_inside,
                        colour_->getScalarType());
    }
    const auto at = [&](const Tap &tap) {
      Value *next = step_along(builder_, access_, start, taps.size() - 1, tap.index);
      return filter(taps.drop_back(), next, builder_.CreateAnd(tap.is_inside, is_inside));
    };
    Colour colour = at(taps.back().first);
    if (Value *weight = taps.back().weight) {
      for (const auto &[first, second] : zip(colour, at(taps.back().second))) {
        first = interpolate(first, second, weight);
      }
    }
    return colour;
  }

  Value *read_filtered(bool is_linear) const {
    SmallVector<Taps, 3> taps;
    for (unsigned axis = 0; axis < access_.type.axes(); ++axis) {
      taps.push_back(taps_on(axis, is_linear));
    }
    return as_vector(builder_,
                     filter(taps, field_of(access_, ImageField::Pixels), builder_.getTrue()));
  }

  IRBuilderBase &builder_;
  const ImageAccess &access_;
  Value *sampler_;
  Type *colour_;
  const VectorUnit &unit_;
};

} // namespace

Value *emit_image_read(IRBuilderBase &builder, const ImageAccess &access, Value *sampler,
                       Type *colour, const VectorUnit &unit) {
  return ImageReader(builder, access, sampler, colour, unit).read();
}

void emit_image_write(IRBuilderBase &builder, const ImageAccess &access, Value *colour) {
  Value *is_inside = builder.getTrue();
  Value *address = field_of(access, ImageField::Pixels);
  for (const unsigned axis : reverse(seq(access.type.axes()))) {
    Value *index = builder.CreateFreeze(access.coordinates[axis]);
    is_inside = builder.CreateAnd(
        builder.CreateICmpULT(index, field_of(access, ImageField::Width, axis)), is_inside);
    address = step_along(builder, access, address, axis, index);
  }
  build_if(builder, is_inside,
           [&] { store_pixel(builder, field_of(access, ImageField::Format), address, colour); });
}

} // namespace cpudev::compiler
