// The functions of cl_khr_extended_bit_ops.
#include "builtins/generate.hpp"

namespace cpudev::compiler {
namespace {

/// Whether it takes `values` integers of the result's type, and then only uints.
bool fits_bit_field(const Definition &body, unsigned values) {
  return llvm::all_of(llvm::enumerate(body.overload.parameters), [&](const auto &parameter) {
    return parameter.index() < values
               ? body.result_type()->isIntOrIntVectorTy() &&
                     body.argument(parameter.index())->getType() == body.result_type()
               : parameter.value() == BuiltinType{ElementKind::UInt};
  });
}

/// A shift amount for the result's type. It wraps, since a shift by the whole width gives poison.
llvm::Value *shift_amount(Definition &body, llvm::Value *amount) {
  llvm::Type *type = body.result_type();
  amount = body.CreateZExtOrTrunc(body.CreateAnd(amount, type->getScalarSizeInBits() - 1),
                                  type->getScalarType());
  return type->isVectorTy() ? body.CreateVectorSplat(element_count(type), amount) : amount;
}

llvm::Value *zero_if_empty(Definition &body, llvm::Value *count, llvm::Value *field) {
  return body.CreateSelect(body.CreateIsNull(count), llvm::Constant::getNullValue(field->getType()),
                           field);
}

llvm::Value *insert_field(Definition &body) {
  llvm::Value *offset = shift_amount(body, body.argument(2));
  llvm::Value *count = body.argument(3);
  llvm::Value *ones = body.CreateLShr(llvm::Constant::getAllOnesValue(body.result_type()),
                                      shift_amount(body, body.CreateNeg(count)));
  llvm::Value *mask = body.CreateShl(zero_if_empty(body, count, ones), offset);
  llvm::Value *changes = body.CreateXor(body.argument(0), body.CreateShl(body.argument(1), offset));
  return body.CreateXor(body.argument(0), body.CreateAnd(changes, mask));
}

llvm::Value *extract_field(Definition &body, llvm::Instruction::BinaryOps shift_down) {
  llvm::Value *count = body.argument(2);
  llvm::Value *end = body.CreateAdd(body.argument(1), count);
  llvm::Value *at_top = body.CreateShl(body.argument(0), shift_amount(body, body.CreateNeg(end)));
  return zero_if_empty(
      body, count, body.CreateBinOp(shift_down, at_top, shift_amount(body, body.CreateNeg(count))));
}

} // namespace

llvm::Value *generate_bit_field(Definition &body) {
  const auto is = [&](llvm::StringRef name, unsigned arity, unsigned values) {
    return body.is(name, arity) && fits_bit_field(body, values);
  };
  return is("bitfield_insert", 4, 2)             ? insert_field(body)
         : is("bitfield_extract_signed", 3, 1)   ? extract_field(body, llvm::Instruction::AShr)
         : is("bitfield_extract_unsigned", 3, 1) ? extract_field(body, llvm::Instruction::LShr)
         : is("bit_reverse", 1, 1)
             ? body.CreateUnaryIntrinsic(llvm::Intrinsic::bitreverse, body.argument(0))
             : nullptr;
}

} // namespace cpudev::compiler
