// convert_TYPE[_sat][_ROUNDING], and the conversions to and from half.
#include "builtins/generate.hpp"

#include <llvm/ADT/APSInt.h>

#include <cmath>

namespace cpudev::compiler {
namespace {

struct IntegerRange {
  IntegerRange(const llvm::Type *type, bool has_sign)
      : bits(type->getScalarSizeInBits()), is_signed(has_sign) {}

  unsigned value_bits() const { return bits - (is_signed ? 1 : 0); }
  llvm::APSInt least() const { return llvm::APSInt::getMinValue(bits, !is_signed); }
  llvm::APSInt greatest() const { return llvm::APSInt::getMaxValue(bits, !is_signed); }

  /// One more than the greatest value. Unlike that, it is exact in any floating-point type.
  double end() const { return std::ldexp(1, static_cast<int>(value_bits())); }

  bool is_exact_in(const llvm::Type *real) const {
    return static_cast<int>(value_bits()) <= real->getFPMantissaWidth();
  }

  unsigned bits;
  bool is_signed;
};

llvm::Value *real_constant(const llvm::Value *like, double value) {
  return llvm::ConstantFP::get(like->getType(), value);
}

llvm::Value *bits_of_real(Definition &body, llvm::Value *real) {
  llvm::Type *type = real->getType();
  return body.CreateBitCast(real, shaped_like(type, body.getIntNTy(type->getScalarSizeInBits())));
}

/// Where the nearest number lies from the exact one.
struct Miss {
  llvm::Value *above;
  llvm::Value *below;
};

Miss miss_of(Definition &body, llvm::Value *nearest, llvm::Value *exact) {
  llvm::Value *widened = body.CreateFPExt(nearest, exact->getType());
  return {body.CreateFCmpOGT(widened, exact), body.CreateFCmpOLT(widened, exact)};
}

bool is_directed(Rounding rounding) {
  return rounding != Rounding::unstated && rounding != Rounding::nearest;
}

/// Steps the bits of the nearest number to its neighbour, if it lies on the wrong side.
llvm::Value *redirect(Definition &body, llvm::Value *bits, Miss miss, Rounding rounding) {
  llvm::Value *negative = body.CreateIsNeg(bits);
  llvm::Value *wrong = rounding == Rounding::upward ? miss.below
                       : rounding == Rounding::downward
                           ? miss.above
                           : body.CreateSelect(negative, miss.below, miss.above);
  llvm::Value *one = llvm::ConstantInt::get(bits->getType(), 1);
  llvm::Value *outward = body.CreateAdd(bits, one);
  llvm::Value *inward = body.CreateSub(bits, one);
  llvm::Value *neighbour =
      rounding == Rounding::upward     ? body.CreateSelect(negative, inward, outward)
      : rounding == Rounding::downward ? body.CreateSelect(negative, outward, inward)
                                       : inward;
  return body.CreateSelect(wrong, neighbour, bits);
}

llvm::Value *redirect_real(Definition &body, llvm::Value *nearest, Miss miss, Rounding rounding) {
  return body.CreateBitCast(redirect(body, bits_of_real(body, nearest), miss, rounding),
                            nearest->getType());
}

llvm::Value *saturate_integer(Definition &body, llvm::Value *value, IntegerRange from,
                              IntegerRange to) {
  const auto limit = [&](llvm::Intrinsic::ID operation, const llvm::APSInt &bound) {
    return body.CreateBinaryIntrinsic(
        operation, value, llvm::ConstantInt::get(value->getType(), bound.extOrTrunc(from.bits)));
  };
  if (llvm::APSInt::compareValues(from.least(), to.least()) < 0) {
    value = limit(llvm::Intrinsic::smax, to.least());
  }
  if (from.value_bits() > to.value_bits()) {
    value = limit(from.is_signed ? llvm::Intrinsic::smin : llvm::Intrinsic::umin, to.greatest());
  }
  return value;
}

llvm::Value *round_to_whole(Definition &body, llvm::Value *value, Rounding rounding) {
  if (rounding == Rounding::unstated || rounding == Rounding::toward_zero) {
    return value;
  }
  const char *name = rounding == Rounding::nearest  ? "rint"
                     : rounding == Rounding::upward ? "ceil"
                                                    : "floor";
  const bool is_double = value->getType()->getScalarType()->isDoubleTy();
  const Overload scalar{name, {{is_double ? ElementKind::Double : ElementKind::Float}}};
  return apply_elementwise(body, *body.library.find(scalar), value,
                           element_count(value->getType()));
}

llvm::Value *truncate_real(Definition &body, llvm::Value *value, llvm::Type *type, bool is_signed) {
  // Vector units convert to nothing narrower than an int.
  if (type->getScalarSizeInBits() < 32) {
    return body.CreateTrunc(body.CreateFPToSI(value, shaped_like(type, body.getInt32Ty())), type);
  }
  return is_signed ? body.CreateFPToSI(value, type) : body.CreateFPToUI(value, type);
}

/// LLVM's saturating intrinsics take one element at a time on x86.
llvm::Value *saturate_real(Definition &body, llvm::Value *value, IntegerRange to) {
  llvm::Type *type = body.result_type();
  llvm::Value *least = real_constant(value, to.is_signed ? -to.end() : 0);
  llvm::Value *raised = body.CreateSelect(body.CreateFCmpOGT(value, least), value, least);
  llvm::Value *result = nullptr;
  if (to.is_exact_in(value->getType())) {
    llvm::Value *greatest = real_constant(value, to.end() - 1);
    result = truncate_real(
        body, body.CreateSelect(body.CreateFCmpOLT(raised, greatest), raised, greatest), type,
        to.is_signed);
  } else {
    result = body.CreateSelect(body.CreateFCmpOLT(raised, real_constant(value, to.end())),
                               truncate_real(body, raised, type, to.is_signed),
                               llvm::ConstantInt::get(type, to.greatest()));
  }
  // A NaN has become the least value, and must be zero.
  return to.is_signed ? body.CreateSelect(body.CreateFCmpORD(value, value), result,
                                          llvm::Constant::getNullValue(type))
                      : result;
}

llvm::Value *integer_to_real(Definition &body, llvm::Value *value, IntegerRange from,
                             Rounding rounding) {
  llvm::Type *type = body.result_type();
  llvm::Value *nearest =
      from.is_signed ? body.CreateSIToFP(value, type) : body.CreateUIToFP(value, type);
  if (!is_directed(rounding) || from.is_exact_in(type)) {
    return nearest;
  }
  llvm::Value *fits = body.CreateFCmpOLT(nearest, real_constant(nearest, from.end()));
  llvm::Value *back = body.CreateSelect(
      fits, truncate_real(body, nearest, value->getType(), from.is_signed), value);
  const auto greater = from.is_signed ? llvm::CmpInst::ICMP_SGT : llvm::CmpInst::ICMP_UGT;
  const Miss miss{body.CreateOr(body.CreateNot(fits), body.CreateICmp(greater, back, value)),
                  body.CreateICmp(greater, value, back)};
  return redirect_real(body, nearest, miss, rounding);
}

llvm::Value *real_to_real(Definition &body, llvm::Value *value, llvm::Type *type,
                          Rounding rounding) {
  llvm::Value *nearest = body.CreateFPCast(value, type);
  const bool narrows = type->getScalarSizeInBits() < value->getType()->getScalarSizeInBits();
  return narrows && is_directed(rounding)
             ? redirect_real(body, nearest, miss_of(body, nearest, value), rounding)
             : nearest;
}

} // namespace

Rounding take_rounding(llvm::StringRef &name) {
  return name.consume_back("_rte")   ? Rounding::nearest
         : name.consume_back("_rtz") ? Rounding::toward_zero
         : name.consume_back("_rtp") ? Rounding::upward
         : name.consume_back("_rtn") ? Rounding::downward
                                     : Rounding::unstated;
}

llvm::Value *half_to_float(Definition &body, llvm::Value *bits) {
  llvm::Value *halves = body.CreateBitCast(bits, shaped_like(bits->getType(), body.getHalfTy()));
  return body.CreateFPExt(halves, shaped_like(bits->getType(), body.getFloatTy()));
}

llvm::Value *round_to_half(Definition &body, llvm::Value *value, Rounding rounding) {
  llvm::Type *type = shaped_like(value->getType(), body.getHalfTy());
  return bits_of_real(body, real_to_real(body, value, type, rounding));
}

llvm::Value *generate_conversion(Definition &body) {
  llvm::StringRef name = body.overload.name;
  if (!name.consume_front("convert_") || body.function.arg_size() != 1) {
    return nullptr;
  }
  const Rounding rounding = take_rounding(name);
  const bool saturates = name.consume_back("_sat");
  const BuiltinType &source = body.parameter(0);
  const std::optional<BuiltinType> target = BuiltinType::parse(name);
  llvm::Type *type = body.result_type();
  if (!target || !target->is_number() || !source.is_number() ||
      target->element_count != source.element_count ||
      target->value_type(body.getContext()) != type) {
    return nullptr;
  }

  llvm::Value *value = body.argument(0);
  const IntegerRange from(value->getType(), source.has_signed_integers());
  const IntegerRange to(type, target->has_signed_integers());
  // A float holds every half, and every integer that does not overflow a half.
  llvm::Type *floats = shaped_like(type, body.getFloatTy());
  if (source.element == ElementKind::Half && target->has_integers()) {
    value = body.CreateFPExt(value, floats);
  } else if (source.has_integers() && target->element == ElementKind::Half) {
    value = from.is_signed ? body.CreateSIToFP(value, floats) : body.CreateUIToFP(value, floats);
  }
  if (type->isFPOrFPVectorTy()) {
    return value->getType()->isFPOrFPVectorTy() ? real_to_real(body, value, type, rounding)
                                                : integer_to_real(body, value, from, rounding);
  }
  if (value->getType()->isIntOrIntVectorTy()) {
    return body.CreateIntCast(saturates ? saturate_integer(body, value, from, to) : value, type,
                              from.is_signed);
  }
  value = round_to_whole(body, value, rounding);
  // Out of range the result may be any number, but LLVM's poison would spread.
  return saturates ? saturate_real(body, value, to)
                   : body.CreateFreeze(truncate_real(body, value, type, to.is_signed));
}

} // namespace cpudev::compiler
