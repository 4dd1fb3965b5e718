#include "transforms/expand_short_copies.hpp"

#include "analysis/aliasing.hpp"
#include "analysis/vectorizable.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr uint64_t longest_expanded_copy = 64;

void expand_if_short(MemIntrinsic &bulk) {
  const auto *length = dyn_cast<ConstantInt>(bulk.getLength());
  const auto *copy = dyn_cast<MemTransferInst>(&bulk);
  const auto is_private = [](const Value *pointer) { return isa<AllocaInst>(object_of(pointer)); };
  if (!length || length->isZero() || length->getZExtValue() > longest_expanded_copy ||
      bulk.isVolatile() || is_private(bulk.getDest()) || (copy && is_private(copy->getSource()))) {
    return;
  }
  IRBuilder<> builder(&bulk);
  const uint64_t bytes = length->getZExtValue();
  const uint64_t unit = MinAlign(bytes, 4);
  Type *type = FixedVectorType::get(builder.getIntNTy(unit * 8), bytes / unit);
  Value *value =
      copy ? builder.CreateAlignedLoad(type, copy->getRawSource(),
                                       copy->getSourceAlign().valueOrOne())
           : builder.CreateBitCast(
                 builder.CreateVectorSplat(bytes, cast<MemSetInst>(bulk).getValue()), type);
  builder.CreateAlignedStore(value, bulk.getRawDest(), bulk.getDestAlign().valueOrOne());
  bulk.eraseFromParent();
}

} // namespace

void expand_short_copies(Function &item, Compilation &compilation) {
  if (standing_obstacle(item, compilation)) {
    return;
  }
  for (Instruction &instruction : make_early_inc_range(instructions(item))) {
    if (auto *bulk = dyn_cast<MemIntrinsic>(&instruction)) {
      expand_if_short(*bulk);
    }
  }
}

} // namespace cpudev::compiler
