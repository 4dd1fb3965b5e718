#include "vectorize/operations.hpp"

#include "analysis/vector_layout.hpp"
#include "builtins/external.hpp"
#include "ir/permutation.hpp"
#include "ir/types.hpp"
#include "ir/vector_operations.hpp"
#include "vectorize/divide_lanes.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstVisitor.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

using Components = SmallVector<Value *, 0>;

class OperationWidener : public InstVisitor<OperationWidener, Value *> {
public:
  explicit OperationWidener(LaneValues &values) : values_(values), builder_(values.builder()) {}

  bool widen(Instruction &instruction) {
    Value *vector = visit(instruction);
    if (!vector && components_.empty()) {
      return false;
    }
    Forms &forms = values_.define(&instruction);
    forms.vector = vector;
    forms.components = std::move(components_);
    return true;
  }

  static Value *visitInstruction(Instruction &) { return nullptr; }

  Value *visitUnaryOperator(UnaryOperator &operation) {
    return like(operation, builder_.CreateUnOp(operation.getOpcode(), wide(operation, 0)));
  }

  Value *visitBinaryOperator(BinaryOperator &operation) {
    Value *left = wide(operation, 0);
    Value *right = wide(operation, 1);
    return operation.isIntDivRem()
               ? divide_lanes(builder_, operation.getOpcode(), left, right)
               : like(operation, builder_.CreateBinOp(operation.getOpcode(), left, right));
  }

  Value *visitCmpInst(CmpInst &compare) {
    if (const std::optional<MaskTest> test = MaskTest::of(compare)) {
      Value *folded = fold_mask(*test);
      return test->is_negated ? builder_.CreateNot(folded) : folded;
    }
    Value *left = wide(compare, 0);
    return like(compare, builder_.CreateCmp(compare.getPredicate(), left, wide(compare, 1)));
  }

  Value *visitCastInst(CastInst &cast) {
    // The code generator cannot take apart vectors of integers such as i48 or i128.
    const auto is_odd = [](const Type *type) {
      return type->isIntOrIntVectorTy() &&
             !is_contained({8U, 16U, 32U, 64U}, type->getScalarSizeInBits());
    };
    if (is_mask_to_bits(cast)) {
      return mask_to_bits(cast);
    }
    if (isa<BitCastInst>(cast) && (is_odd(cast.getSrcTy()) || is_odd(cast.getDestTy()))) {
      return nullptr;
    }
    Value *source = wide(cast, 0);
    Value *result = builder_.CreateCast(cast.getOpcode(), source, builder_.widened(cast.getType()));
    return result == source ? result : like(cast, result);
  }

  Value *visitFreezeInst(FreezeInst &freeze) { return builder_.CreateFreeze(wide(freeze, 0)); }

  Value *visitSelectInst(SelectInst &select) {
    Value *condition = select.getCondition();
    Value *chosen = wide(select, 1);
    Value *otherwise = wide(select, 2);
    if (condition->getType()->isVectorTy()) {
      return like(select, builder_.CreateSelect(wide(select, 0), chosen, otherwise));
    }
    if (values_.shape(condition).is_uniform()) {
      return builder_.CreateSelect(values_.base(condition), chosen, otherwise);
    }
    Value *result = builder_.blend(wide(select, 0), chosen, otherwise);
    return select.getType()->isAggregateType() ? result : like(select, result);
  }

  Value *visitGetElementPtrInst(GetElementPtrInst &address) {
    if (address.getType()->isVectorTy()) {
      return nullptr;
    }
    SmallVector<Value *> operands;
    for (Value *operand : address.operand_values()) {
      operands.push_back(values_.shape(operand).is_uniform() ? values_.base(operand)
                                                             : values_.vector(operand));
    }
    Value *result = builder_.CreateGEP(address.getSourceElementType(), operands[0],
                                       ArrayRef(operands).drop_front());
    return result->getType()->isVectorTy() ? result : builder_.splat(result);
  }

  Value *visitExtractValueInst(ExtractValueInst &extract) {
    return builder_.CreateExtractValue(wide(extract, 0), extract.getIndices());
  }

  Value *visitInsertValueInst(InsertValueInst &insert) {
    Value *aggregate = wide(insert, 0);
    return builder_.CreateInsertValue(aggregate, wide(insert, 1), insert.getIndices());
  }

  Value *visitExtractElementInst(ExtractElementInst &extract) {
    if (is_indexed_whole(extract)) {
      Value *indices =
          builder_.CreateZExtOrTrunc(wide(extract, 1), builder_.widened(builder_.getInt32Ty()));
      return builder_.component_at(wide(extract, 0), indices);
    }
    Value *result = PoisonValue::get(builder_.widened(extract.getType()));
    for (unsigned index = 0; index < element_count(extract.getVectorOperandType()); ++index) {
      result = choose_at(extract.getIndexOperand(), index, result,
                         [&] { return values_.component(extract.getVectorOperand(), index); });
    }
    return result;
  }

  Value *visitInsertElementInst(InsertElementInst &insert) {
    for (unsigned index = 0; index < element_count(insert.getType()); ++index) {
      components_.push_back(choose_at(insert.getOperand(2), index,
                                      values_.component(insert.getOperand(0), index),
                                      [&] { return wide(insert, 1); }));
    }
    return is_blended_in(insert) ? blend_in(insert) : nullptr;
  }

  Value *visitShuffleVectorInst(ShuffleVectorInst &shuffle) {
    const auto inputs = static_cast<int>(element_count(shuffle.getOperand(0)->getType()));
    const auto lanes = static_cast<int>(builder_.lanes());
    for (const int from : shuffle.getShuffleMask()) {
      components_.push_back(
          from < 0 ? PoisonValue::get(builder_.widened(shuffle.getType()->getScalarType()))
                   : values_.component(shuffle.getOperand(from / inputs), from % inputs));
    }
    if (isa<InsertElementInst>(shuffle.getOperand(0)) &&
        !is_blended_in(*cast<InsertElementInst>(shuffle.getOperand(0)))) {
      return nullptr;
    }
    SmallVector<int> order;
    for (int lane = 0; lane < lanes; ++lane) {
      for (const int from : shuffle.getShuffleMask()) {
        order.push_back(from < 0 ? from : (from / inputs * lanes + lane) * inputs + from % inputs);
      }
    }
    Value *first = wide(shuffle, 0);
    return builder_.CreateShuffleVector(first, wide(shuffle, 1), order);
  }

  Value *visitCallInst(CallInst &call) {
    if (!has_vector_form(call, values_.shapes(), builder_.unit())) {
      return nullptr;
    }
    if (std::optional<Permutation> permutation = Permutation::of(call)) {
      permutation->indices = values_.vector(permutation->indices);
      for (Value *&source : permutation->sources) {
        source = values_.vector(source);
      }
      return permutation->emit(builder_);
    }
    return isa<IntrinsicInst>(call) ? call_intrinsic(call) : call_library(call);
  }

private:
  Value *wide(Instruction &instruction, unsigned operand) {
    return values_.vector(instruction.getOperand(operand));
  }

  /// Poison in an inactive lane stays in that lane, so the flags of `model` still hold.
  static Value *like(const Instruction &model, Value *result) {
    if (auto *instruction = dyn_cast<Instruction>(result)) {
      instruction->copyIRFlags(&model);
    }
    return result;
  }

  bool is_indexed_whole(const ExtractElementInst &extract) const {
    const unsigned count = element_count(extract.getVectorOperandType());
    const unsigned bits = extract.getType()->getScalarSizeInBits();
    // With one index for all lanes, a few selects share a transposition that may leave the loop.
    const unsigned fewest = values_.shape(extract.getIndexOperand()).is_uniform() ? 8 : 4;
    return !isa<Constant>(extract.getIndexOperand()) && count >= fewest && isPowerOf2_32(count) &&
           is_contained({8U, 16U, 32U, 64U}, bits) && !is_split(extract.getVectorOperand());
  }

  bool is_split(const Value *value) const {
    return is_held_split(value) && !values_.shape(value).is_uniform();
  }

  Value *mask_to_bits(CastInst &cast) {
    Type *type = builder_.widened(cast.getType());
    const unsigned count = type->getScalarSizeInBits();
    if (count == 8 || count == 16) {
      // Lanes will share an integer, where the poison of an inactive one must not spread.
      return builder_.CreateBitCast(builder_.CreateFreeze(wide(cast, 0)), type);
    }
    Value *bits = Constant::getNullValue(type);
    for (const unsigned index : seq(count)) {
      Value *bit = builder_.CreateZExt(values_.component(cast.getOperand(0), index), type);
      bits = builder_.CreateOr(builder_.CreateShl(bit, index), bits);
    }
    return bits;
  }

  /// The conditions of a whole vector become bytes, and are tested a word at a time.
  Value *fold_mask(const MaskTest &test) {
    const unsigned count = element_count(test.mask->getType());
    SmallVector<Value *> parts;
    if (is_split(test.mask) || !isPowerOf2_32(count)) {
      for (const unsigned index : seq(count)) {
        parts.push_back(values_.component(test.mask, index));
      }
    } else {
      Value *mask = builder_.CreateFreeze(values_.vector(test.mask));
      mask = builder_.CreateSExt(mask, mask->getType()->getWithNewBitWidth(8));
      const unsigned bits = count * 8;
      const unsigned words = divideCeil(bits, 64);
      mask = builder_.CreateBitCast(
          mask, FixedVectorType::get(builder_.getIntNTy(bits / words), words * builder_.lanes()));
      for (const unsigned index : seq(words)) {
        parts.push_back(builder_.component(mask, index));
      }
    }
    Value *folded = parts.front();
    for (Value *part : drop_begin(parts)) {
      folded = builder_.CreateBinOp(test.fold, folded, part);
    }
    return test.fold == Instruction::Or
               ? builder_.CreateIsNotNull(folded)
               : builder_.CreateICmpEQ(folded, Constant::getAllOnesValue(folded->getType()));
  }

  /// `chosen` in the lanes where `selector` is `index`.
  Value *choose_at(Value *selector, unsigned index, Value *otherwise,
                   function_ref<Value *()> chosen) {
    if (const auto *constant = dyn_cast<ConstantInt>(selector)) {
      return constant->equalsInt(index) ? chosen() : otherwise;
    }
    Value *selectors = values_.vector(selector);
    Value *mask = builder_.CreateICmpEQ(selectors, ConstantInt::get(selectors->getType(), index));
    return builder_.blend(mask, chosen(), otherwise);
  }

  /// Replaces one element of each item's vector, and leaves the others where they are.
  Value *blend_in(InsertElementInst &insert) {
    const unsigned count = element_count(insert.getType());
    Type *integer = builder_.getIntNTy(std::max(insert.getType()->getScalarSizeInBits(), 8U));
    Value *index = builder_.CreateZExtOrTrunc(wide(insert, 2), builder_.widened(integer));
    Value *positions =
        builder_.splat(builder_.CreateStepVector(FixedVectorType::get(integer, count)));
    Value *mask = builder_.CreateICmpEQ(builder_.stretch(index, count), positions);
    Value *element = builder_.stretch(wide(insert, 1), count);
    return builder_.CreateSelect(mask, element, wide(insert, 0));
  }

  Value *call_intrinsic(CallInst &call) {
    SmallVector<Value *> arguments;
    for (const auto &[index, argument] : enumerate(call.args())) {
      arguments.push_back(isVectorIntrinsicWithScalarOpAtArg(call.getIntrinsicID(), index)
                              ? values_.base(argument)
                              : values_.vector(argument));
    }
    return like(call, builder_.CreateIntrinsic(builder_.widened(call.getType()),
                                               call.getIntrinsicID(), arguments));
  }

  Value *call_library(CallInst &call) {
    const auto call_with = [&](function_ref<Value *(Value *)> form_of) {
      return call_vector_forms(builder_, *call.getCalledFunction(),
                               to_vector(map_range(call.args(), form_of)),
                               builder_.unit().machine());
    };
    if (!any_of(call.args(), [this](const Value *argument) { return is_split(argument); })) {
      return call_with([this](Value *argument) { return values_.vector(argument); });
    }
    // The order of the lanes does not matter to the callee, so split vectors stay split.
    const unsigned count = element_count(call.getType());
    Value *results = call_with([&](Value *argument) {
      return builder_.concatenate(to_vector(map_range(
          seq(count), [&](unsigned index) { return values_.component(argument, index); })));
    });
    for (const unsigned index : seq(count)) {
      components_.push_back(slice(builder_, results, index * builder_.lanes(), builder_.lanes()));
    }
    return nullptr;
  }

  LaneValues &values_;
  LaneBuilder &builder_;
  Components components_;
};

} // namespace

bool widen_operation(LaneValues &values, Instruction &instruction) {
  return OperationWidener(values).widen(instruction);
}

bool has_vector_form(const CallInst &call, const Shapes &shapes, const VectorUnit &unit) {
  const Intrinsic::ID intrinsic = call.getIntrinsicID();
  if (intrinsic == Intrinsic::not_intrinsic) {
    const Function *callee = call.getCalledFunction();
    return Permutation::of(call) ||
           (callee && vector_form(*callee, unit.native_lanes(), unit.machine()));
  }
  return (isTriviallyVectorizable(intrinsic) || isa<WithOverflowInst>(call)) &&
         all_of(enumerate(call.args()), [&](const auto &argument) {
           return !isVectorIntrinsicWithScalarOpAtArg(intrinsic, argument.index()) ||
                  shapes.of(argument.value()).is_uniform();
         });
}

} // namespace cpudev::compiler
