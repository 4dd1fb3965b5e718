#include "checks/shadow_values.hpp"

#include "ir/address_space.hpp"
#include "ir/sub_group.hpp"
#include "ir/types.hpp"

namespace cpudev::compiler {
using namespace llvm;

namespace {

bool is_defined(const Value *bits) {
  return isa<Constant>(bits) && cast<Constant>(bits)->isNullValue();
}

Type *member_type(Type *aggregate, unsigned index) {
  return GetElementPtrInst::getTypeAtIndex(aggregate, index);
}

} // namespace

Value *has_undefined_bit(IRBuilderBase &builder, Value *bits) {
  Type *type = bits->getType();
  if (is_defined(bits)) {
    return builder.getFalse();
  }
  if (!type->isAggregateType()) {
    return builder.CreateIsNotNull(type->isVectorTy() ? builder.CreateOrReduce(bits) : bits);
  }
  Value *any = builder.getFalse();
  for (unsigned index = 0; index < member_count(type); ++index) {
    any =
        builder.CreateOr(has_undefined_bit(builder, builder.CreateExtractValue(bits, index)), any);
  }
  return any;
}

Constant *all_undefined(Type *shadow_type) {
  if (!shadow_type->isAggregateType()) {
    return Constant::getAllOnesValue(shadow_type);
  }
  SmallVector<Constant *> members;
  for (unsigned index = 0; index < member_count(shadow_type); ++index) {
    members.push_back(all_undefined(member_type(shadow_type, index)));
  }
  auto *record = dyn_cast<StructType>(shadow_type);
  return record ? ConstantStruct::get(record, members)
                : ConstantArray::get(cast<ArrayType>(shadow_type), members);
}

Type *ShadowValues::type_of(Type *type) const {
  LLVMContext &context = type->getContext();
  if (auto *record = dyn_cast<StructType>(type)) {
    return StructType::get(
        context,
        to_vector(map_range(record->elements(), [this](Type *any) { return type_of(any); })),
        record->isPacked());
  }
  if (type->isArrayTy()) {
    return ArrayType::get(type_of(type->getArrayElementType()), type->getArrayNumElements());
  }
  // What has no size of its own, such as a pointer, gets 64 bits.
  const unsigned bits = type->getScalarSizeInBits();
  return type->getWithNewType(Type::getIntNTy(context, bits != 0 ? bits : 64));
}

Shadow ShadowValues::of(Value *value) const {
  const auto known = shadows_.find(value);
  return known != shadows_.end() ? known->second
                                 : Shadow{Constant::getNullValue(type_of(value->getType())),
                                          Constant::getNullValue(PointerType::get(
                                              value->getContext(), space::constant_memory))};
}

/// A shadow of `type` that is all ones where `bits` has any: in each element, if both have as many.
Value *ShadowValues::spread(Value *bits, Type *type) {
  if (type->isVectorTy() && bits->getType()->isVectorTy() &&
      element_count(type) == element_count(bits->getType())) {
    return builder_.CreateSExt(builder_.CreateIsNotNull(bits), type);
  }
  return builder_.CreateSelect(has_undefined_bit(builder_, bits), all_undefined(type),
                               Constant::getNullValue(type));
}

Value *ShadowValues::origin_among(ArrayRef<Value *> operands) {
  Value *origin = nullptr;
  for (Value *operand : reverse(operands)) {
    if (const Shadow shadow = of(operand); !is_defined(shadow.bits)) {
      origin = origin ? builder_.CreateSelect(has_undefined_bit(builder_, shadow.bits),
                                              shadow.origin, origin)
                      : shadow.origin;
    }
  }
  return origin;
}

Value *ShadowValues::bits_of_binary(BinaryOperator &operation) {
  Value *left = operation.getOperand(0);
  Value *right = operation.getOperand(1);
  Value *left_bits = of(left).bits;
  Value *right_bits = of(right).bits;
  Value *either = builder_.CreateOr(left_bits, right_bits);
  const Instruction::BinaryOps code = operation.getOpcode();
  if (code == Instruction::And || code == Instruction::Or) {
    // A bit is open unless it is defined, and is the one that decides the result.
    const auto open = [&](Value *value, Value *bits) {
      value = builder_.CreateFreeze(value);
      return builder_.CreateOr(code == Instruction::And ? value : builder_.CreateNot(value), bits);
    };
    Value *left_open = open(left, left_bits);
    return builder_.CreateAnd(either, builder_.CreateAnd(left_open, open(right, right_bits)));
  }
  if (operation.isShift()) {
    Value *moved = builder_.CreateFreeze(builder_.CreateBinOp(code, left_bits, right));
    return builder_.CreateOr(moved, spread(right_bits, either->getType()));
  }
  if (code == Instruction::Add || code == Instruction::Sub || code == Instruction::Mul) {
    return builder_.CreateOr(either, builder_.CreateNeg(either));
  }
  return code == Instruction::Xor ? either : nullptr;
}

Value *ShadowValues::bits_of_shuffle(ShuffleVectorInst &shuffle) {
  SmallVector<int> mask(shuffle.getShuffleMask());
  SmallVector<Constant *> is_taken;
  for (int &index : mask) {
    is_taken.push_back(builder_.getInt1(index != PoisonMaskElem));
    index = std::max(index, 0);
  }
  Value *bits = builder_.CreateShuffleVector(of(shuffle.getOperand(0)).bits,
                                             of(shuffle.getOperand(1)).bits, mask);
  return builder_.CreateSelect(ConstantVector::get(is_taken), bits,
                               Constant::getNullValue(bits->getType()));
}

/// Null if there is no rule but the coarse one.
Value *ShadowValues::exact_bits(Instruction &instruction) {
  Type *type = type_of(instruction.getType());
  const auto bits = [&](unsigned index) { return of(instruction.getOperand(index)).bits; };
  if (auto *operation = dyn_cast<BinaryOperator>(&instruction)) {
    return bits_of_binary(*operation);
  }
  if (auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction)) {
    return bits_of_shuffle(*shuffle);
  }
  if (isa<TruncInst, ZExtInst, SExtInst, PtrToIntInst, IntToPtrInst>(instruction)) {
    return builder_.CreateIntCast(bits(0), type, isa<SExtInst>(instruction));
  }
  if (isa<BitCastInst, AddrSpaceCastInst, FreezeInst>(instruction)) {
    return builder_.CreateBitCast(bits(0), type);
  }
  if (isa<SelectInst>(instruction)) {
    Value *condition = instruction.getOperand(0);
    Value *chosen = builder_.CreateSelect(builder_.CreateFreeze(condition), bits(1), bits(2));
    return builder_.CreateSelect(bits(0), all_undefined(type), chosen);
  }
  if (isa<ExtractElementInst>(instruction) && is_defined(bits(1))) {
    return builder_.CreateFreeze(builder_.CreateExtractElement(bits(0), instruction.getOperand(1)));
  }
  if (isa<InsertElementInst>(instruction)) {
    return builder_.CreateFreeze(
        builder_.CreateInsertElement(bits(0), bits(1), instruction.getOperand(2)));
  }
  if (const auto *extract = dyn_cast<ExtractValueInst>(&instruction)) {
    return builder_.CreateExtractValue(bits(0), extract->getIndices());
  }
  if (const auto *insert = dyn_cast<InsertValueInst>(&instruction)) {
    return builder_.CreateInsertValue(bits(0), bits(1), insert->getIndices());
  }
  return nullptr;
}

void ShadowValues::derive(Instruction &instruction) {
  Type *type = type_of(instruction.getType());
  builder_.SetInsertPoint(&instruction);
  Type *site = builder_.getPtrTy(space::constant_memory);
  if (auto *phi = dyn_cast<PHINode>(&instruction)) {
    set(*phi, {builder_.CreatePHI(type, 2), builder_.CreatePHI(site, 2)});
    phis_.push_back(phi);
    return;
  }
  const SmallVector<Value *> operands(instruction.operand_values());
  Value *origin = origin_among(operands);
  if (!origin) {
    return;
  }
  if (const auto operation = SubGroupOperation::of(instruction);
      operation && operation->kind == SubGroupOperation::Kind::Shuffle) {
    Value *bits = operation->emit(builder_, {of(operands[0]).bits, operands[1]});
    Value *address = builder_.CreatePtrToInt(origin, builder_.getInt64Ty());
    set(instruction,
        {bits, builder_.CreateIntToPtr(operation->emit(builder_, {address, operands[1]}), site)});
    return;
  }
  Value *bits = exact_bits(instruction);
  if (!bits) {
    bits = Constant::getNullValue(type);
    for (Value *operand : operands) {
      Value *more = of(operand).bits;
      bits = type->isAggregateType() ? builder_.CreateSelect(has_undefined_bit(builder_, more),
                                                             all_undefined(type), bits)
                                     : builder_.CreateOr(spread(more, type), bits);
    }
  }
  set(instruction, {bits, origin});
}

void ShadowValues::close_phis() {
  for (PHINode *phi : phis_) {
    const Shadow merged = of(phi);
    for (const auto &[value, block] : zip(phi->incoming_values(), phi->blocks())) {
      const Shadow incoming = of(value);
      cast<PHINode>(merged.bits)->addIncoming(incoming.bits, block);
      cast<PHINode>(merged.origin)->addIncoming(incoming.origin, block);
    }
  }
}

} // namespace cpudev::compiler
