#include "transforms/split_coordinates.hpp"

#include "ir/types.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr unsigned deepest_coordinate = 64;

/// Whether each element of the result comes from the same element of each operand.
bool works_by_element(const Instruction &vector) {
  if (const auto *call = dyn_cast<IntrinsicInst>(&vector)) {
    return isTriviallyVectorizable(call->getIntrinsicID());
  }
  return isa<BinaryOperator, UnaryOperator, CmpInst, SelectInst, FreezeInst>(vector) ||
         (isa<CastInst>(vector) &&
          element_count(vector.getOperand(0)->getType()) == element_count(vector.getType()));
}

} // namespace

Value *CoordinateSplitter::element(Value *vector, unsigned index, unsigned depth) {
  using namespace PatternMatch;
  uint64_t place = 0;
  if (!vector->getType()->isVectorTy()) {
    Value *whole = nullptr;
    const bool is_extracted = match(vector, m_ExtractElt(m_Value(whole), m_ConstantInt(place))) &&
                              place < element_count(whole->getType());
    return is_extracted ? element(whole, place, depth + 1) : vector;
  }
  if (Value *known = elements_.lookup({vector, index})) {
    return known;
  }
  auto *instruction = dyn_cast<Instruction>(vector);
  Value *scalar =
      instruction && depth < deepest_coordinate ? compute(*instruction, index, depth + 1) : nullptr;
  if (!scalar) {
    return elements_[{vector, index}] = extract(vector, index);
  }
  // The program's own uses of the element would keep the vector alive.
  for (User *user : vector->users()) {
    if (user != scalar && match(user, m_ExtractElt(m_Value(), m_SpecificInt(index)))) {
      user->replaceAllUsesWith(scalar);
    }
  }
  return elements_[{vector, index}] = scalar;
}

/// Null for an instruction that has no scalar form.
Value *CoordinateSplitter::compute(Instruction &vector, unsigned index, unsigned depth) {
  Type *type = vector.getType()->getScalarType();
  if (isa<InsertElementInst>(vector)) {
    const auto *place = dyn_cast<ConstantInt>(vector.getOperand(2));
    return place ? element(vector.getOperand(place->equalsInt(index) ? 1 : 0), index, depth)
                 : nullptr;
  }
  if (const auto *shuffle = dyn_cast<ShuffleVectorInst>(&vector)) {
    const int from = shuffle->getMaskValue(index);
    const unsigned count = element_count(vector.getOperand(0)->getType());
    return from < 0 ? PoisonValue::get(type)
                    : element(vector.getOperand(from / count), from % count, depth);
  }
  IRBuilder<> builder(&vector);
  if (auto *phi = dyn_cast<PHINode>(&vector)) {
    PHINode *scalar = builder.CreatePHI(type, phi->getNumIncomingValues());
    elements_[{phi, index}] = scalar;
    for (const auto &[value, block] : zip(phi->incoming_values(), phi->blocks())) {
      scalar->addIncoming(element(value, index, depth), block);
    }
    return scalar;
  }
  if (!works_by_element(vector)) {
    return nullptr;
  }
  const auto *call = dyn_cast<IntrinsicInst>(&vector);
  SmallVector<Value *, 3> operands;
  for (Value *operand : call ? call->args() : std::as_const(vector).operands()) {
    operands.push_back(element(operand, index, depth));
  }
  // A cycle through a phi may have come back to this instruction.
  if (Value *known = elements_.lookup({&vector, index})) {
    return known;
  }
  if (call) {
    return builder.CreateIntrinsic(type, call->getIntrinsicID(), operands);
  }
  Instruction *scalar = vector.clone();
  scalar->mutateType(type);
  for (const auto &[use, operand] : zip(scalar->operands(), operands)) {
    use.set(operand);
  }
  return builder.Insert(scalar);
}

Value *CoordinateSplitter::extract(Value *vector, unsigned index) const {
  IRBuilder<> builder(&function_.getEntryBlock(), function_.getEntryBlock().begin());
  if (auto *instruction = dyn_cast<Instruction>(vector)) {
    builder.SetInsertPoint(instruction->getParent(),
                           isa<PHINode>(instruction)
                               ? instruction->getParent()->getFirstInsertionPt()
                               : std::next(instruction->getIterator()));
  }
  return builder.CreateExtractElement(vector, index);
}

} // namespace cpudev::compiler
