#include "lane_by_lane.hpp"

#include "control.hpp"

namespace cpudev::cc {
using namespace llvm;

namespace {

/// A value of every lane, on the stack, where a lane can be chosen at run time.
class LaneBuffer {
public:
  LaneBuffer(LaneBuilder &builder, Type *type) : builder_(builder), type_(type), stored_(type) {
    if (type->isAggregateType()) {
      const uint64_t count =
          type->isStructTy() ? type->getStructNumElements() : type->getArrayNumElements();
      for (unsigned member = 0; member < count; ++member) {
        members_.emplace_back(builder, ExtractValueInst::getIndexedType(type, member));
      }
      return;
    }
    // Vectors of other widths are packed by the bit.
    if (type->isIntOrIntVectorTy()) {
      stored_ = type->getWithNewBitWidth(
          std::max<uint64_t>(PowerOf2Ceil(type->getScalarSizeInBits()), 8));
    }
    memory_ = add_variable(builder, builder.widened(stored_));
  }

  /// `lane` is null for all of them at once.
  void store(Value *value, Value *lane) const {
    for (const auto &[index, member] : enumerate(members_)) {
      member.store(builder_.CreateExtractValue(value, index), lane);
    }
    if (memory_) {
      builder_.CreateAlignedStore(builder_.CreateZExt(value, moved(stored_, lane)), address(lane),
                                  alignment(lane));
    }
  }

  Value *load(Value *lane) const {
    if (memory_) {
      return builder_.CreateTrunc(
          builder_.CreateAlignedLoad(moved(stored_, lane), address(lane), alignment(lane)),
          moved(type_, lane));
    }
    Value *result = PoisonValue::get(moved(type_, lane));
    for (const auto &[index, member] : enumerate(members_)) {
      result = builder_.CreateInsertValue(result, member.load(lane), index);
    }
    return result;
  }

private:
  Type *moved(Type *type, const Value *lane) const { return lane ? type : builder_.widened(type); }

  Value *address(Value *lane) const {
    Type *item = ArrayType::get(stored_->getScalarType(), element_count(stored_));
    return lane ? builder_.CreateGEP(item, memory_, lane) : memory_;
  }

  Align alignment(const Value *lane) const { return lane ? Align(1) : memory_->getAlign(); }

  LaneBuilder &builder_;
  Type *type_;
  Type *stored_;
  AllocaInst *memory_ = nullptr;
  std::vector<LaneBuffer> members_;
};

Value *strided_lane(LaneValues &values, Value *value, Value *lane) {
  LaneBuilder &builder = values.builder();
  const int64_t stride = values.shape(value).stride;
  if (stride == 0) {
    return values.base(value);
  }
  Value *offset = builder.CreateMul(lane, builder.getInt64(stride));
  return value->getType()->isPointerTy()
             ? builder.CreatePtrAdd(values.base(value), offset)
             : builder.CreateAdd(values.base(value), builder.CreateTrunc(offset, value->getType()));
}

} // namespace

Value *run_lane_by_lane(LaneValues &values, Instruction &instruction, Value *mask) {
  LaneBuilder &builder = values.builder();
  std::vector<std::optional<LaneBuffer>> operands;
  for (Value *operand : instruction.operand_values()) {
    std::optional<LaneBuffer> &buffer = operands.emplace_back();
    if (!values.shape(operand).is_exact()) {
      buffer.emplace(builder, operand->getType()).store(values.vector(operand), nullptr);
    }
  }
  std::optional<LaneBuffer> results;
  if (!instruction.use_empty()) {
    results.emplace(builder, instruction.getType());
  }

  AllocaInst *waiting = add_variable(builder, builder.getInt64Ty());
  builder.CreateStore(builder.CreateZExt(builder.mask_bits(mask), builder.getInt64Ty()), waiting);
  build_repeat(builder, [&] {
    Value *bits = read(builder, waiting);
    Value *lane = builder.CreateBinaryIntrinsic(Intrinsic::cttz, bits, builder.getTrue());
    Instruction *copy = instruction.clone();
    for (auto [operand, buffer] : zip(copy->operands(), operands)) {
      operand.set(buffer ? buffer->load(lane) : strided_lane(values, operand, lane));
    }
    builder.Insert(copy);
    if (results) {
      results->store(copy, lane);
    }
    Value *rest = builder.CreateAnd(bits, builder.CreateSub(bits, builder.getInt64(1)));
    builder.CreateStore(rest, waiting);
    return builder.CreateIsNotNull(rest);
  });
  return results ? results->load(nullptr) : nullptr;
}

} // namespace cpudev::cc
