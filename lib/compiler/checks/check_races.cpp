#include "checks/check_races.hpp"

#include "analysis/aliasing.hpp"
#include "checks/accesses.hpp"
#include "checks/provenance.hpp"
#include "ir/address_space.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

bool may_race(const Value *pointer) {
  return !is_read_only(pointer) && (may_point_to(pointer, space::local_memory) ||
                                    may_point_to(pointer, space::global_memory));
}

void tell_access(Instruction &instruction, CheckedAccess access, Provenance &provenance,
                 CheckCalls &calls) {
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
  tell(0, access.size, copy ? copy->getRawSource() : builder.getInt64(0));
}

} // namespace

void check_races(Module &module, Compilation &compilation) {
  CheckCalls calls(module);
  for (Function *function : functions_to_check(module, compilation, target::check_races)) {
    Provenance provenance(*function, calls, compilation);
    for (Instruction *instruction : to_vector(make_pointer_range(instructions(*function)))) {
      for (const CheckedAccess &access : accesses_of(*instruction)) {
        if (may_race(access.pointer)) {
          tell_access(*instruction, access, provenance, calls);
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
