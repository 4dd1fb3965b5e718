#include "transforms/scalarize_vectors.hpp"

#include "ir/address_space.hpp"
#include "ir/structured_control.hpp"
#include "vectorize/cost_model.hpp"
#include "vectorize/lane_builder.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr uint64_t longest_expanded_copy = 64;

const Align scalar_alignment(8);

Align dependable_alignment(Instruction &access) {
  const unsigned from = getLoadStoreAddressSpace(&access);
  const bool of_buffer = from == space::global_memory || from == space::constant_memory;
  const Align promised = getLoadStoreAlignment(&access);
  return of_buffer ? std::min(promised, scalar_alignment) : promised;
}

void expand_if_short(MemIntrinsic &bulk) {
  const auto *length = dyn_cast<ConstantInt>(bulk.getLength());
  const auto *copy = dyn_cast<MemTransferInst>(&bulk);
  const auto is_private = [](const Value *pointer) {
    return isa<AllocaInst>(getUnderlyingObject(pointer));
  };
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

/// In lanes, choosing among the elements of a long vector would take a select for each of them.
void index_long_vectors_in_memory(Function &item) {
  DenseMap<std::pair<Value *, BasicBlock *>, AllocaInst *> copies;
  for (Instruction &instruction : make_early_inc_range(instructions(item))) {
    auto *extract = dyn_cast<ExtractElementInst>(&instruction);
    if (!extract || isa<Constant>(extract->getIndexOperand()) ||
        extract->getType()->isIntegerTy(1)) {
      continue;
    }
    Value *vector = extract->getVectorOperand();
    const unsigned count = element_count(vector->getType());
    if (count < 8 || !isPowerOf2_32(count)) {
      continue;
    }
    IRBuilder<> builder(extract);
    AllocaInst *&copy = copies[{vector, extract->getParent()}];
    if (!copy) {
      copy = add_variable(builder, vector->getType());
      builder.CreateAlignedStore(vector, copy, copy->getAlign());
    }
    Value *index = builder.CreateZExtOrTrunc(builder.CreateFreeze(extract->getIndexOperand()),
                                             builder.getInt64Ty());
    extract->replaceAllUsesWith(builder.CreateLoad(
        extract->getType(),
        builder.CreateInBoundsGEP(extract->getType(), copy, builder.CreateAnd(index, count - 1))));
    extract->eraseFromParent();
  }
}

/// Kept whole, OpenCL's vectors cost shuffles wherever elements move. Split, they cost shuffles at
/// every load and store, and a register for each element.
bool is_cheaper_split(Function &item, const VectorUnit &unit) {
  const Shapes shapes(item, {unit.native_lanes(), true});
  double whole = 0;
  double split = 0;
  for (BasicBlock *block : shapes.flow().blocks()) {
    const double weight = block_weight(shapes.flow(), *block);
    for (Instruction &instruction : *block) {
      Type *type =
          isa<StoreInst>(instruction) ? getLoadStoreType(&instruction) : instruction.getType();
      if (shapes.of(&instruction).is_uniform()) {
        continue;
      }
      const bool mixes_sizes = isa<SelectInst>(instruction) && type->isVectorTy() &&
                               !instruction.getOperand(0)->getType()->isVectorTy();
      if (isa<ExtractElementInst, InsertElementInst>(instruction)) {
        whole += weight;
      } else if (isa<ShuffleVectorInst>(instruction) || mixes_sizes) {
        whole += weight * element_count(type);
      } else if (type->isVectorTy() && isa<LoadInst, StoreInst>(instruction)) {
        split += weight * element_count(type);
      } else if (type->isVectorTy() && isa<PHINode>(instruction)) {
        whole += shapes.flow().entered_node(block).mixes ? weight * element_count(type) : 0;
      } else if (type->isVectorTy() &&
                 static_cast<double>(type->getPrimitiveSizeInBits()) > 32 * enough_chains) {
        // It would spill.
        split += weight * element_count(type) / 2;
      }
    }
  }
  return split < whole;
}

} // namespace

void drop_promises(Function &item) {
  for (Instruction &instruction : make_early_inc_range(instructions(item))) {
    if (instruction.isLifetimeStartOrEnd() || isa<AssumeInst>(instruction)) {
      instruction.eraseFromParent();
    } else if (auto *load = dyn_cast<LoadInst>(&instruction)) {
      load->setAlignment(dependable_alignment(*load));
    } else if (auto *store = dyn_cast<StoreInst>(&instruction)) {
      store->setAlignment(dependable_alignment(*store));
    } else if (auto *bulk = dyn_cast<MemIntrinsic>(&instruction)) {
      bulk->setDestAlignment(std::min(bulk->getDestAlign().valueOrOne(), scalar_alignment));
      if (auto *copy = dyn_cast<MemTransferInst>(bulk)) {
        copy->setSourceAlignment(std::min(copy->getSourceAlign().valueOrOne(), scalar_alignment));
      }
    }
  }
}

void normalize_for_lanes(Function &item, const VectorUnit &unit, Optimizer &optimizer) {
  for (Instruction &instruction : make_early_inc_range(instructions(item))) {
    if (auto *bulk = dyn_cast<MemIntrinsic>(&instruction)) {
      expand_if_short(*bulk);
    }
  }
  index_long_vectors_in_memory(item);
  if (any_of(instructions(item),
             [](const Instruction &any) { return any.getType()->isVectorTy(); })) {
    optimizer.run(item, Pipeline::Structure);
    if (is_cheaper_split(item, unit)) {
      optimizer.run(item, Pipeline::Scalarize);
    }
  }
}

} // namespace cpudev::compiler
