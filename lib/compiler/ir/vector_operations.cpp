#include "ir/vector_operations.hpp"

#include "ir/types.hpp"

#include <llvm/Analysis/VectorUtils.h>

#include <cassert>

namespace cpudev::compiler {
using namespace llvm;

Value *slice(IRBuilderBase &builder, Value *vector, unsigned first, unsigned count) {
  assert(first + count <= element_count(vector->getType()));
  return count == element_count(vector->getType())
             ? vector
             : builder.CreateShuffleVector(vector, createSequentialMask(first, count, 0));
}

Value *redirect_inactive(IRBuilderBase &builder, Value *index, Value *mask) {
  const unsigned lanes = element_count(index->getType());
  Value *bits = builder.CreateBitCast(mask, builder.getIntNTy(lanes));
  Value *lane = builder.CreateBinaryIntrinsic(Intrinsic::cttz, bits, builder.getTrue());
  return builder.CreateSelect(
      mask, index, builder.CreateVectorSplat(lanes, builder.CreateExtractElement(index, lane)));
}

} // namespace cpudev::compiler
