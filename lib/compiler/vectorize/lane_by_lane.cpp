#include "vectorize/lane_by_lane.hpp"

#include "ir/cloning.hpp"
#include "ir/structured_control.hpp"
#include "ir/types.hpp"

#include <map>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// A value of every lane, on the stack, where a lane can be chosen at run time.
class LaneBuffer {
public:
  LaneBuffer(LaneBuilder &builder, Type *type) : builder_(builder), type_(type), stored_(type) {
    if (type->isAggregateType()) {
      for (unsigned member = 0; member < member_count(type); ++member) {
        members_.emplace_back(builder, ExtractValueInst::getIndexedType(type, member));
      }
      return;
    }
    // A vector of integers such as i1 is packed by the bit, so its lanes have no addresses.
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

/// Whether a lane had better compute `value` again from its operands, which are fewer bytes to pass
/// through memory. Most targets also convert floats to longs one by one, even in vector code.
bool is_recomputed(const Value *value) {
  if (isa<FPToSIInst, FPToUIInst>(value)) {
    const auto *conversion = cast<CastInst>(value);
    return conversion->getSrcTy()->isFloatTy() && conversion->getDestTy()->isIntegerTy(64);
  }
  return isa<GetElementPtrInst, SExtInst, ZExtInst>(value);
}

/// Gives one lane of an instruction's operands.
class LaneOperands {
public:
  LaneOperands(LaneValues &values, const Instruction &instruction)
      : values_(values), builder_(values.builder()) {
    buffer_operands(instruction);
  }

  Instruction *copy_for(const Instruction &instruction, Value *lane) {
    return builder_.Insert(
        copy_with_operands(instruction, [&](Use &operand) { return value_in(operand, lane); }));
  }

private:
  void buffer_operands(const Instruction &instruction) {
    for (Value *operand : instruction.operands()) {
      if (values_.shape(operand).is_exact() || buffers_.contains(operand)) {
        continue;
      }
      if (is_recomputed(operand)) {
        buffer_operands(*cast<Instruction>(operand));
      } else {
        buffers_.try_emplace(operand, builder_, operand->getType())
            .first->second.store(values_.vector(operand), nullptr);
      }
    }
  }

  Value *value_in(Value *value, Value *lane) {
    if (const auto buffer = buffers_.find(value); buffer != buffers_.end()) {
      return buffer->second.load(lane);
    }
    const Shape shape = values_.shape(value);
    if (!shape.is_exact()) {
      return copy_for(*cast<Instruction>(value), lane);
    }
    Value *base = values_.base(value);
    if (shape.stride == 0) {
      return base;
    }
    Value *offset = builder_.CreateMul(lane, builder_.getInt64(shape.stride));
    return value->getType()->isPointerTy()
               ? builder_.CreatePtrAdd(base, offset)
               : builder_.CreateAdd(base, builder_.CreateTrunc(offset, value->getType()));
  }

  LaneValues &values_;
  LaneBuilder &builder_;
  std::map<Value *, LaneBuffer> buffers_;
};

} // namespace

Value *run_lane_by_lane(LaneValues &values, Instruction &instruction, Value *mask) {
  LaneBuilder &builder = values.builder();
  LaneOperands operands(values, instruction);
  std::optional<LaneBuffer> results;
  if (!instruction.use_empty()) {
    results.emplace(builder, instruction.getType());
  }
  const auto run = [&](Value *lane) {
    Instruction *copy = operands.copy_for(instruction, lane);
    if (results) {
      results->store(copy, lane);
    }
  };
  if (mask) {
    AllocaInst *remaining = add_variable(builder, builder.getInt64Ty());
    builder.CreateStore(builder.CreateZExt(builder.mask_bits(mask), builder.getInt64Ty()),
                        remaining);
    build_repeat(builder, [&] {
      Value *bits = read(builder, remaining);
      run(builder.CreateBinaryIntrinsic(Intrinsic::cttz, bits, builder.getTrue()));
      Value *rest = builder.CreateAnd(bits, builder.CreateSub(bits, builder.getInt64(1)));
      builder.CreateStore(rest, remaining);
      return builder.CreateIsNotNull(rest);
    });
  } else {
    const unsigned at_once = isa<CallInst>(instruction) ? 1 : std::min(builder.lanes(), 4U);
    build_count(builder, builder.getInt64(builder.lanes()), builder.getInt64(at_once),
                [&](Value *first) {
                  for (unsigned next = 0; next < at_once; ++next) {
                    run(builder.CreateAdd(first, builder.getInt64(next)));
                  }
                });
  }
  return results ? results->load(nullptr) : nullptr;
}

} // namespace cpudev::compiler
