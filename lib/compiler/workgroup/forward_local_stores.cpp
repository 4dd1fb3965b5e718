#include "workgroup/forward_local_stores.hpp"

#include "analysis/aliasing.hpp"
#include "ir/address_space.hpp"
#include "ir/types.hpp"
#include "ir/vector_operations.hpp"
#include "workgroup/group_loops.hpp"

#include <llvm/Analysis/ValueTracking.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr size_t most_remembered_stores = 32;

/// A plain load or store of numbers in local memory.
struct PlainAccess {
  static std::optional<PlainAccess> of(Instruction &instruction) {
    Value *pointer = getLoadStorePointerOperand(&instruction);
    if (!pointer || !is_local_pointer(*pointer) || instruction.isAtomic() ||
        instruction.isVolatile()) {
      return std::nullopt;
    }
    Type *type = getLoadStoreType(&instruction);
    const int64_t bits = type->getScalarSizeInBits();
    if (bits < 8 || !isPowerOf2_64(bits)) {
      return std::nullopt;
    }
    int64_t begin = 0;
    const Value *base =
        GetPointerBaseWithConstantOffset(pointer, begin, instruction.getDataLayout());
    return PlainAccess{&instruction, type, base, begin, begin + bits / 8 * element_count(type)};
  }

  bool overlaps(const PlainAccess &other) const { return begin < other.end && other.begin < end; }

  Instruction *instruction;
  Type *type;
  const Value *base;
  int64_t begin;
  int64_t end;
  /// Of a store.
  bool is_read = false;
};

/// Null unless `store` has all that `load` reads, as the same elements.
Value *stored_part(const PlainAccess &store, const PlainAccess &load) {
  const int64_t element_bytes = load.type->getScalarSizeInBits() / 8;
  if (load.begin < store.begin || load.end > store.end ||
      load.type->getScalarType() != store.type->getScalarType() ||
      (load.begin - store.begin) % element_bytes != 0) {
    return nullptr;
  }
  Value *value = store.instruction->getOperand(0);
  if (load.type == store.type || !store.type->isVectorTy()) {
    return load.type == store.type ? value : nullptr;
  }
  IRBuilder<> builder(load.instruction);
  const auto first = static_cast<unsigned>((load.begin - store.begin) / element_bytes);
  return load.type->isVectorTy() ? slice(builder, value, first, element_count(load.type))
                                 : builder.CreateExtractElement(value, first);
}

bool may_reach_local_memory(const Instruction &instruction) {
  const Value *pointer = getLoadStorePointerOperand(&instruction);
  return instruction.mayReadOrWriteMemory() &&
         (!pointer || may_point_to(pointer, space::local_memory));
}

class StoreForwarder {
public:
  void visit(Instruction &instruction) {
    if (instruction.hasMetadata(between_groups_metadata)) {
      remove_unread_stores();
      return;
    }
    const std::optional<PlainAccess> access = PlainAccess::of(instruction);
    const bool is_related = access && (stores_.empty() || stores_.front().base == access->base);
    if (is_related && isa<LoadInst>(instruction)) {
      forward_to(*access);
      return;
    }
    if ((!is_related && may_reach_local_memory(instruction)) ||
        stores_.size() == most_remembered_stores) {
      stores_.clear();
    }
    if (access && isa<StoreInst>(instruction)) {
      stores_.push_back(*access);
    }
  }

private:
  void forward_to(const PlainAccess &load) {
    auto overlapping = make_filter_range(
        reverse(stores_), [&](const PlainAccess &store) { return store.overlaps(load); });
    if (Value *part = overlapping.empty() ? nullptr : stored_part(*overlapping.begin(), load)) {
      load.instruction->replaceAllUsesWith(part);
      load.instruction->eraseFromParent();
      return;
    }
    for (PlainAccess &store : overlapping) {
      store.is_read = true;
    }
  }

  void remove_unread_stores() {
    for (const PlainAccess &store : stores_) {
      if (!store.is_read) {
        store.instruction->eraseFromParent();
      }
    }
    stores_.clear();
  }

  /// All have one base. The oldest comes first.
  SmallVector<PlainAccess> stores_;
};

} // namespace

void forward_local_stores(Function &entry, Compilation &compilation) {
  if (!compilation.options.optimize) {
    return;
  }
  for (BasicBlock &block : entry) {
    StoreForwarder forwarder;
    for (Instruction &instruction : make_early_inc_range(block)) {
      forwarder.visit(instruction);
    }
  }
}

} // namespace cpudev::compiler
