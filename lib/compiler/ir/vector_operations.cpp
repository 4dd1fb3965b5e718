#include "ir/vector_operations.hpp"

#include "ir/types.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/PatternMatch.h>

#include <cassert>

namespace cpudev::compiler {
using namespace llvm;

Value *slice(IRBuilderBase &builder, Value *vector, unsigned first, unsigned count) {
  assert(first + count <= element_count(vector->getType()));
  return count == element_count(vector->getType())
             ? vector
             : builder.CreateShuffleVector(vector, createSequentialMask(first, count, 0));
}

Value *any_of_mask(IRBuilderBase &builder, Value *mask) {
  const unsigned count = element_count(mask->getType());
  if (isPowerOf2_32(count)) {
    return builder.CreateIsNotNull(builder.CreateBitCast(mask, builder.getIntNTy(count)));
  }
  Value *any = builder.getFalse();
  for (const unsigned index : seq(count)) {
    any = builder.CreateOr(builder.CreateExtractElement(mask, index), any);
  }
  return any;
}

std::optional<MaskTest> MaskTest::of(const Instruction &instruction) {
  using namespace PatternMatch;
  ICmpInst::Predicate predicate{};
  Value *mask = nullptr;
  ConstantInt *bits = nullptr;
  if (!match(&instruction, m_ICmp(predicate, m_BitCast(m_Value(mask)), m_ConstantInt(bits))) ||
      !mask->getType()->isIntOrIntVectorTy(1) || !ICmpInst::isEquality(predicate) ||
      !(bits->isZero() || bits->isMinusOne())) {
    return std::nullopt;
  }
  return MaskTest{mask, bits->isZero() ? Instruction::Or : Instruction::And,
                  bits->isZero() == (predicate == ICmpInst::ICMP_EQ)};
}

LaneExtractor::LaneExtractor(IRBuilderBase &builder, Value *vector)
    : builder_(builder), vector_(vector), element_(vector->getType()->getScalarType()) {
  const unsigned lanes = element_count(vector->getType());
  const unsigned bits = element_->isIntegerTy() ? element_->getIntegerBitWidth() : 64;
  if (!isa<Constant>(vector) && is_contained({8U, 16U, 32U}, bits) && lanes * bits % 64 == 0) {
    per_word_ = 64 / bits;
    vector_ = builder.CreateBitCast(builder.CreateFreeze(vector),
                                    FixedVectorType::get(builder.getInt64Ty(), lanes / per_word_));
  }
}

Value *LaneExtractor::next() {
  const unsigned lane = lane_++;
  if (per_word_ == 1) {
    return builder_.CreateExtractElement(vector_, lane);
  }
  if (lane % per_word_ == 0) {
    // The empty assembly keeps the code generator from extracting the parts one by one after all.
    Type *word = builder_.getInt64Ty();
    CallInst *opaque =
        builder_.CreateCall(InlineAsm::get(FunctionType::get(word, word, false), "", "=r,0", false),
                            builder_.CreateExtractElement(vector_, lane / per_word_));
    opaque->setDoesNotAccessMemory();
    opaque->setDoesNotThrow();
    opaque->addFnAttr(Attribute::WillReturn);
    word_ = opaque;
  }
  return builder_.CreateTrunc(builder_.CreateLShr(word_, lane % per_word_ * 64 / per_word_),
                              element_);
}

Value *redirect_inactive(IRBuilderBase &builder, Value *index, Value *mask) {
  const unsigned lanes = element_count(index->getType());
  Value *bits = builder.CreateBitCast(mask, builder.getIntNTy(lanes));
  Value *lane = builder.CreateBinaryIntrinsic(Intrinsic::cttz, bits, builder.getTrue());
  return builder.CreateSelect(
      mask, index, builder.CreateVectorSplat(lanes, builder.CreateExtractElement(index, lane)));
}

} // namespace cpudev::compiler
