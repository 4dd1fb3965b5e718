#include "transforms/scalarize_vectors.hpp"

#include "analysis/private_memory.hpp"
#include "analysis/rare_blocks.hpp"
#include "analysis/shapes.hpp"
#include "analysis/vector_layout.hpp"
#include "analysis/vectorizable.hpp"
#include "transforms/optimize.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Loads and stores that are split along with the vectors, and so need no transposition.
using SplitAccesses = SmallSetVector<Instruction *, 8>;

bool is_cheaper_split(const Shapes &shapes, const SplitAccesses &accesses, const VectorUnit &unit) {
  double whole = 0;
  double split = 0;
  for (BasicBlock *block : shapes.flow().blocks()) {
    if (is_rare(*block, shapes.flow().dominators())) {
      continue;
    }
    const double weight = block_weight(shapes.flow(), *block);
    for (Instruction &instruction : *block) {
      whole += weight * shuffles_if_whole(instruction, shapes);
      if (!accesses.contains(&instruction)) {
        split += weight * shuffles_if_split(instruction, shapes, unit);
      }
    }
  }
  return split < whole;
}

/// False if `pointer` goes into anything but offsets, fills, and plain loads and stores.
bool collect_accesses(Value &pointer, SmallVectorImpl<Instruction *> &accesses) {
  return all_of(pointer.users(), [&](User *user) {
    if (isa<GetElementPtrInst>(user)) {
      return collect_accesses(*user, accesses);
    }
    auto *access = cast<Instruction>(user);
    if (!isa<LoadInst, StoreInst>(access)) {
      return isa<MemSetInst>(access);
    }
    accesses.push_back(access);
    return !access->isVolatile() && !access->isAtomic() &&
           (isa<LoadInst>(access) || access->getOperand(0) != &pointer);
  });
}

/// The loads and stores of vectors in `array`, if those of their elements would need no shuffles.
SmallVector<Instruction *> accesses_to_split(AllocaInst &array, const Shapes &shapes) {
  SmallVector<Instruction *> accesses;
  if (!collect_accesses(array, accesses)) {
    return {};
  }
  const auto suits = [&](Instruction *access) {
    const unsigned bits = getLoadStoreType(access)->getScalarSizeInBits();
    const Shape address = shapes.of(getLoadStorePointerOperand(access));
    // Shifts take apart smaller elements.
    return (bits == 32 || bits == 64) &&
           bits == getLoadStoreType(accesses[0])->getScalarSizeInBits() && address.is_exact() &&
           address.stride == shapes.of(&array).stride;
  };
  if (!all_of(accesses, suits)) {
    return {};
  }
  erase_if(accesses, [](Instruction *access) { return !getLoadStoreType(access)->isVectorTy(); });
  return accesses;
}

void split_access(Instruction &access) {
  IRBuilder<> builder(&access);
  auto *type = cast<FixedVectorType>(getLoadStoreType(&access));
  Value *loaded = PoisonValue::get(type);
  for (const unsigned index : seq(type->getNumElements())) {
    const uint64_t offset = uint64_t{index} * (type->getScalarSizeInBits() / 8);
    Value *address =
        builder.CreateInBoundsPtrAdd(getLoadStorePointerOperand(&access), builder.getInt64(offset));
    const Align alignment = commonAlignment(getLoadStoreAlignment(&access), offset);
    if (isa<LoadInst>(access)) {
      loaded = builder.CreateInsertElement(
          loaded, builder.CreateAlignedLoad(type->getElementType(), address, alignment), index);
    } else {
      builder.CreateAlignedStore(builder.CreateExtractElement(access.getOperand(0), index), address,
                                 alignment);
    }
  }
  if (isa<LoadInst>(access)) {
    access.replaceAllUsesWith(loaded);
  }
  access.eraseFromParent();
}

} // namespace

void scalarize_vectors(Function &item, Compilation &compilation) {
  const auto is_vector = [](const Instruction &any) { return any.getType()->isVectorTy(); };
  if (standing_obstacle(item, compilation) || none_of(instructions(item), is_vector)) {
    return;
  }
  optimize(item, Passes::Structure, compilation);
  const VectorUnit unit = compilation.vector_unit(item);
  const Shapes shapes(item, {unit.native_lanes(), true});
  SplitAccesses accesses;
  for (AllocaInst *array : private_variables(item)) {
    const SmallVector<Instruction *> own = accesses_to_split(*array, shapes);
    accesses.insert(own.begin(), own.end());
  }
  if (!is_cheaper_split(shapes, accesses, unit)) {
    return;
  }
  for (Instruction *access : accesses) {
    split_access(*access);
  }
  optimize(item, Passes::Scalarize, compilation);
}

} // namespace cpudev::compiler
