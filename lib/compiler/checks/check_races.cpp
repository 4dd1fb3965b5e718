#include "checks/check_races.hpp"

#include "analysis/aliasing.hpp"
#include "checks/accesses.hpp"
#include "checks/provenance.hpp"
#include "ir/address_space.hpp"
#include "ir/subroutine.hpp"

#include <llvm/ADT/SetOperations.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

bool may_race(const Value *pointer) {
  return !is_read_only(pointer) && (may_point_to(pointer, space::local_memory) ||
                                    may_point_to(pointer, space::global_memory));
}

/// The plain loads whose bits a compare-and-swap on the same object expects to find.
SmallPtrSet<const Value *, 4> guesses_of_swaps(Function &function) {
  constexpr size_t most_steps = 64;
  SmallPtrSet<const Value *, 4> guesses;
  for (const Instruction &instruction : instructions(function)) {
    const auto *swap = dyn_cast<AtomicCmpXchgInst>(&instruction);
    if (!swap) {
      continue;
    }
    SmallSetVector<const Value *, 8> sources;
    sources.insert(swap->getCompareOperand());
    for (size_t at = 0; at < std::min(sources.size(), most_steps); ++at) {
      const Value *source = sources[at];
      if (const auto *load = dyn_cast<LoadInst>(source)) {
        if (object_of(load->getPointerOperand()) == object_of(swap->getPointerOperand())) {
          guesses.insert(load);
        }
      } else if (isa<PHINode, CastInst, FreezeInst, ExtractElementInst, ShuffleVectorInst>(
                     source)) {
        sources.insert(cast<User>(source)->op_begin(), cast<User>(source)->op_end());
      }
    }
  }
  return guesses;
}

/// The objects of a kernel's buffer parameters, and those that it writes.
class Buffers {
public:
  Buffers(Function &function, Provenance &provenance, const Compilation &compilation) {
    if ((compilation.options.checks & target::check_bounds) == 0 ||
        !is_at(Stage::Kernel, function) || !subroutines_below({&function}).empty()) {
      return;
    }
    for (Argument &parameter : function.args()) {
      if (parameter.getType() == PointerType::get(function.getContext(), space::global_memory) &&
          !parameter.hasByValAttr()) {
        all_.insert(provenance.of(&parameter).object);
      }
    }
    for (Instruction *instruction : to_vector(make_pointer_range(instructions(function)))) {
      for (const CheckedAccess &access : accesses_of(*instruction)) {
        if ((access.flags & CheckSite::writes) != 0 &&
            may_point_to(access.pointer, space::global_memory)) {
          written_.insert(provenance.of(access.pointer).object);
        }
      }
    }
    constexpr size_t most_written = 8;
    if (written_.size() > most_written || !set_is_subset(written_, all_)) {
      all_.clear();
    }
  }

  /// Whether the launch may write any byte of `object`. Null if that must be assumed.
  Value *may_be_written(IRBuilderBase &builder, Value *object) const {
    if (!all_.contains(object) || written_.contains(object)) {
      return nullptr;
    }
    const auto range_of = [&](Value *each, size_t size_field) {
      Value *start = object_field(builder, each, offsetof(CheckedObject, start));
      return std::pair(start, builder.CreateAdd(start, object_field(builder, each, size_field)));
    };
    const auto [start, end] = range_of(object, offsetof(CheckedObject, readable));
    Value *overlaps = builder.getFalse();
    for (Value *other : written_) {
      const auto [other_start, other_end] = range_of(other, offsetof(CheckedObject, writable));
      Value *starts_before = builder.CreateICmpULT(start, other_end);
      Value *both = builder.CreateAnd(starts_before, builder.CreateICmpULT(other_start, end));
      overlaps = builder.CreateOr(both, overlaps);
    }
    return overlaps;
  }

private:
  /// Empty if the kernel may write global memory in another way.
  SmallPtrSet<Value *, 8> all_;
  SmallSetVector<Value *, 8> written_;
};

void tell_access(Instruction &instruction, CheckedAccess access, Provenance &provenance,
                 const Buffers &buffers, CheckCalls &calls) {
  const Provenance::Origin origin = provenance.of(access.pointer);
  IRBuilder<> builder(&instruction);
  const auto tell = [&](uint64_t start, Value *size, Value *value) {
    const auto from = [&](Value *base) { return builder.CreateAdd(base, builder.getInt64(start)); };
    calls.call(builder, CheckService::Access,
               {calls.site(instruction.getDebugLoc(), access.flags),
                ask_item(builder, ItemIntrinsic::LocalLinearId), origin.object, from(origin.offset),
                from(builder.CreatePtrToInt(access.pointer, builder.getInt64Ty())), size, value});
  };
  if (auto *store = dyn_cast<StoreInst>(&instruction); store && !store->isAtomic()) {
    if (words_type(store->getValueOperand()->getType(), store->getDataLayout())) {
      uint64_t start = 0;
      // The last element of a float3 is poison. The runtime and the store must see one value.
      store->setOperand(0, builder.CreateFreeze(store->getValueOperand()));
      for (Value *word : split_into_words(builder, store->getValueOperand())) {
        const uint64_t size = word->getType()->getIntegerBitWidth() / 8;
        tell(std::exchange(start, start + size), builder.getInt64(size), word);
      }
      return;
    }
    access.flags |= CheckSite::is_bulk;
  }
  const auto *copy = dyn_cast<MemTransferInst>(&instruction);
  const auto tell_whole = [&] {
    tell(0, access.size, copy ? copy->getRawSource() : builder.getInt64(0));
  };
  Value *is_needed = buffers.may_be_written(builder, origin.object);
  is_needed ? build_rarely(builder, is_needed, tell_whole) : tell_whole();
}

} // namespace

void check_races(Module &module, Compilation &compilation) {
  CheckCalls calls(module);
  for (Function *function : functions_to_check(module, compilation, target::check_races)) {
    Provenance provenance(*function, calls, compilation);
    const Buffers buffers(*function, provenance, compilation);
    const auto guesses = guesses_of_swaps(*function);
    for (Instruction *instruction : to_vector(make_pointer_range(instructions(*function)))) {
      for (CheckedAccess access : accesses_of(*instruction)) {
        access.flags |= guesses.contains(instruction) ? CheckSite::is_atomic : 0U;
        if (may_race(access.pointer)) {
          tell_access(*instruction, access, provenance, buffers, calls);
        }
      }
      if (called_intrinsic(*instruction) == ItemIntrinsic::Fence) {
        IRBuilder<> builder(instruction);
        calls.call(builder, CheckService::Fence, ask_item(builder, ItemIntrinsic::LocalLinearId));
      }
    }
  }
}

} // namespace cpudev::compiler
