#include "transforms/join_elements.hpp"

#include "ir/types.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

#include <map>

namespace cpudev::compiler {
using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

using Bundle = SmallVector<Value *, 4>;

/// It bounds the recursion.
constexpr unsigned deepest_bundle = 256;

/// The vector that every scalar is an element of, or null. `order` gets their positions.
Value *common_vector(const Bundle &bundle, SmallVectorImpl<int> &order) {
  Value *common = nullptr;
  for (Value *scalar : bundle) {
    Value *vector = nullptr;
    uint64_t index = 0;
    if (!match(scalar, m_ExtractElt(m_Value(vector), m_ConstantInt(index))) ||
        (common && vector != common) || index >= element_count(vector->getType())) {
      return nullptr;
    }
    common = vector;
    order.push_back(static_cast<int>(index));
  }
  return common;
}

unsigned joined_operand_count(const Instruction &operation) {
  const auto *call = dyn_cast<CallInst>(&operation);
  return call ? call->arg_size() : operation.getNumOperands();
}

bool works_on_elements(const Instruction &operation) {
  const auto is_number = [](const Value *value) {
    return value->getType()->isIntegerTy() || value->getType()->isFloatingPointTy();
  };
  if (const auto *call = dyn_cast<IntrinsicInst>(&operation)) {
    return isTriviallyVectorizable(call->getIntrinsicID()) &&
           all_of(call->args(), [&](const Use &argument) {
             return argument->getType() == call->getType() && is_number(argument) &&
                    !isVectorIntrinsicWithScalarOpAtArg(call->getIntrinsicID(),
                                                        argument.getOperandNo());
           });
  }
  return isa<BinaryOperator, UnaryOperator, CmpInst, SelectInst, CastInst>(operation) &&
         !operation.isIntDivRem() && is_number(&operation) &&
         all_of(operation.operand_values(), is_number);
}

bool is_one_operation(const Bundle &bundle) {
  const auto *first = dyn_cast<Instruction>(bundle.front());
  return first && works_on_elements(*first) && all_of(bundle, [&](const Value *scalar) {
           const auto *other = dyn_cast<Instruction>(scalar);
           return other && other->getParent() == first->getParent() &&
                  other->isSameOperationAs(first) &&
                  (!isa<CallInst>(first) || cast<CallInst>(other)->getCalledOperand() ==
                                                cast<CallInst>(first)->getCalledOperand());
         });
}

Bundle operands_of(const Bundle &bundle, unsigned index) {
  return Bundle(
      map_range(bundle, [&](Value *scalar) { return cast<User>(scalar)->getOperand(index); }));
}

class ElementJoiner {
public:
  /// The vector of the bundle's scalars, valid wherever they all are. Null if there is none.
  Value *join(const Bundle &bundle) {
    return is_one_operation(bundle) && !all_equal(bundle) && can_join(bundle, 0)
               ? joined_operation(bundle)
               : nullptr;
  }

private:
  bool can_join(const Bundle &bundle, unsigned depth) {
    SmallVector<int> order;
    if (all_equal(bundle) || all_of(bundle, IsaPred<Constant>) || common_vector(bundle, order)) {
      return true;
    }
    if (const auto known = joinable_.find(bundle); known != joinable_.end()) {
      return known->second;
    }
    const bool joinable =
        depth < deepest_bundle && is_one_operation(bundle) &&
        all_of(
            seq(joined_operand_count(*cast<Instruction>(bundle.front()))),
            [&](unsigned index) { return can_join(operands_of(bundle, index), depth + 1); });
    return joinable_[bundle] = joinable;
  }

  Value *joined_operand(const Bundle &bundle, IRBuilder<> &builder) {
    if (all_equal(bundle)) {
      return builder.CreateVectorSplat(bundle.size(), bundle.front());
    }
    if (all_of(bundle, IsaPred<Constant>)) {
      return ConstantVector::get(
          to_vector(map_range(bundle, [](Value *scalar) { return cast<Constant>(scalar); })));
    }
    SmallVector<int> order;
    Value *vector = common_vector(bundle, order);
    if (!vector) {
      return joined_operation(bundle);
    }
    return ShuffleVectorInst::isIdentityMask(order,
                                             static_cast<int>(element_count(vector->getType())))
               ? vector
               : builder.CreateShuffleVector(vector, order);
  }

  Value *joined_operation(const Bundle &bundle) {
    if (const auto known = joined_.find(bundle); known != joined_.end()) {
      return known->second;
    }
    auto *last = cast<Instruction>(*max_element(bundle, [](Value *left, Value *right) {
      return cast<Instruction>(left)->comesBefore(cast<Instruction>(right));
    }));
    IRBuilder<> builder(last);
    SmallVector<Value *, 3> operands;
    for (const unsigned index : seq(joined_operand_count(*last))) {
      operands.push_back(joined_operand(operands_of(bundle, index), builder));
    }
    Type *type = FixedVectorType::get(last->getType(), bundle.size());
    Instruction *joined = nullptr;
    if (const auto *call = dyn_cast<IntrinsicInst>(last)) {
      joined = builder.CreateIntrinsic(type, call->getIntrinsicID(), operands);
    } else {
      joined = builder.Insert(last->clone());
      joined->mutateType(type);
      joined->dropUnknownNonDebugMetadata();
      copy(operands, joined->op_begin());
    }
    joined->copyIRFlags(last);
    for (const Value *scalar : bundle) {
      joined->andIRFlags(scalar);
    }
    return joined_[bundle] = joined;
  }

  std::map<Bundle, bool> joinable_;
  std::map<Bundle, Value *> joined_;
};

/// The scalars of the vector that `last` completes. Empty if an element comes from elsewhere.
Bundle inserted_scalars(Instruction &last) {
  Bundle bundle(element_count(last.getType()));
  Value *vector = &last;
  for (size_t left = bundle.size(); left > 0; --left) {
    Value *scalar = nullptr;
    uint64_t index = 0;
    if (!match(vector, m_InsertElt(m_Value(vector), m_Value(scalar), m_ConstantInt(index))) ||
        index >= bundle.size() || bundle[index]) {
      return {};
    }
    bundle[index] = scalar;
  }
  return bundle;
}

/// The conditions of `((a || b) || c) || ...`, or of the same with `&&`, in order.
Bundle chained_conditions(Instruction &last, bool is_or) {
  Bundle bundle;
  Value *rest = &last;
  Value *left = nullptr;
  Value *right = nullptr;
  while (bundle.size() < 16 && (is_or ? match(rest, m_LogicalOr(m_Value(left), m_Value(right)))
                                      : match(rest, m_LogicalAnd(m_Value(left), m_Value(right))))) {
    const bool goes_left = !isa<CmpInst>(left) || isa<CmpInst>(right);
    bundle.push_back(goes_left ? right : left);
    rest = goes_left ? left : right;
  }
  bundle.push_back(rest);
  std::reverse(bundle.begin(), bundle.end());
  return bundle;
}

Value *join_chain(Instruction &last, ElementJoiner &joiner) {
  const bool is_or = match(&last, m_LogicalOr());
  const Bundle bundle = chained_conditions(last, is_or);
  Value *conditions = bundle.size() == 8 || bundle.size() == 16 ? joiner.join(bundle) : nullptr;
  if (!conditions) {
    return nullptr;
  }
  IRBuilder<> builder(&last);
  Value *bits =
      builder.CreateBitCast(builder.CreateFreeze(conditions), builder.getIntNTy(bundle.size()));
  return is_or ? builder.CreateIsNotNull(bits) : builder.CreateIsNull(builder.CreateNot(bits));
}

bool ends_chain(const Instruction &instruction) {
  const auto continues = [&](const User *user) {
    return match(&instruction, m_LogicalOr()) ? match(user, m_LogicalOr())
                                              : match(user, m_LogicalAnd());
  };
  return instruction.getType()->isIntegerTy(1) && match(&instruction, m_LogicalOp()) &&
         none_of(instruction.users(), continues);
}

} // namespace

void join_elements(Function &item, Compilation &compilation) {
  if (!compilation.options.optimize) {
    return;
  }
  ElementJoiner joiner;
  SmallVector<WeakTrackingVH> replaced;
  for (Instruction &instruction : instructions(item)) {
    Value *joined = nullptr;
    if (ends_chain(instruction)) {
      joined = join_chain(instruction, joiner);
    } else if (isa<InsertElementInst>(instruction)) {
      const Bundle bundle = inserted_scalars(instruction);
      joined = bundle.empty() ? nullptr : joiner.join(bundle);
    }
    if (joined) {
      instruction.replaceAllUsesWith(joined);
      replaced.push_back(&instruction);
    }
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(replaced);
}

} // namespace cpudev::compiler
