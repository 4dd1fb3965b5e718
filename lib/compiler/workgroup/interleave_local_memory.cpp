#include "workgroup/interleave_local_memory.hpp"

#include "common/failure.hpp"
#include "ir/address_space.hpp"
#include "ir/folding_builder.hpp"
#include "ir/item.hpp"
#include "ir/kernel_abi.hpp"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include <numeric>

namespace cpudev::compiler {
using namespace llvm;

namespace {

struct LocalAccess {
  uint64_t size() const {
    return cast<Instruction>(address->getUser())->getDataLayout().getTypeStoreSize(type);
  }

  Use *address;
  Type *type;
  Align alignment;
};

std::optional<LocalAccess> as_access(const Instruction &any) {
  auto &instruction = const_cast<Instruction &>(any);
  if (auto *load = dyn_cast<LoadInst>(&instruction)) {
    return LocalAccess{&load->getOperandUse(0), load->getType(), load->getAlign()};
  }
  if (auto *store = dyn_cast<StoreInst>(&instruction)) {
    return LocalAccess{&store->getOperandUse(1), getLoadStoreType(store), store->getAlign()};
  }
  if (auto *update = dyn_cast<AtomicRMWInst>(&instruction)) {
    return LocalAccess{&update->getOperandUse(0), update->getType(), update->getAlign()};
  }
  if (auto *swap = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
    return LocalAccess{&swap->getOperandUse(0), swap->getOperand(1)->getType(), swap->getAlign()};
  }
  return std::nullopt;
}

SmallVector<LocalAccess> local_accesses(const Function &item) {
  SmallVector<LocalAccess> accesses;
  for (const Instruction &instruction : instructions(item)) {
    if (const auto access = as_access(instruction); access && is_local_pointer(**access->address)) {
      accesses.push_back(*access);
    }
  }
  return accesses;
}

uint64_t word_size(ArrayRef<LocalAccess> accesses) {
  uint64_t word = 8;
  for (const LocalAccess &access : accesses) {
    const uint64_t element = access.type->getScalarSizeInBits() / 8;
    word = std::gcd(word, std::gcd(element, access.alignment.value()));
  }
  return word;
}

/// Whether `instruction` can neither hide a local pointer nor access memory that is not mapped.
bool keeps_pointers_in_sight(const Instruction &instruction) {
  if (isa<GetElementPtrInst, PHINode, SelectInst, ICmpInst, FreezeInst>(instruction)) {
    return !is_local_pointer(instruction) || !instruction.getType()->isVectorTy();
  }
  const std::optional<LocalAccess> access = as_access(instruction);
  return !is_local_pointer(instruction) && all_of(instruction.operands(), [&](const Use &operand) {
    return !is_local_pointer(*operand) || isa<PoisonValue>(operand) ||
           (access && access->address == &operand);
  });
}

Value *offset_from(FoldingBuilder &builder, Value *pointer, Argument &start) {
  const DataLayout &layout = start.getParent()->getDataLayout();
  Value *offset = builder.getInt64(0);
  while (auto *step = dyn_cast<GetElementPtrInst>(pointer)) {
    offset = builder.CreateAdd(emitGEPOffset(&builder, layout, step, true), offset);
    pointer = step->getPointerOperand();
  }
  return builder.CreateAdd(pointer == &start
                               ? builder.getInt64(0)
                               : builder.CreatePtrDiff(builder.getInt8Ty(), pointer, &start),
                           offset);
}

void map_access(const LocalAccess &access, uint64_t word, unsigned groups) {
  auto &instruction = *cast<Instruction>(access.address->getUser());
  Function &item = *instruction.getFunction();
  FoldingBuilder builder(item);
  builder.SetInsertPoint(&instruction);
  Argument &start = *item.getArg(field::local_memory);
  Value *row =
      builder.CreateMul(offset_from(builder, *access.address, start), builder.getInt64(groups));
  Value *column =
      builder.CreateMul(builder.CreateZExt(item.getArg(field::local_id), builder.getInt64Ty()),
                        builder.getInt64(word));
  Value *first = builder.CreateInBoundsPtrAdd(&start, builder.CreateAdd(row, column));

  const auto copy_for_word = [&](uint64_t index) {
    Instruction *copy = instruction.clone();
    copy->dropUnknownNonDebugMetadata();
    copy->setOperand(access.address->getOperandNo(),
                     builder.CreateInBoundsPtrAdd(first, builder.getInt64(index * word * groups)));
    if (auto *load = dyn_cast<LoadInst>(copy)) {
      load->setAlignment(Align(word));
    } else if (auto *store = dyn_cast<StoreInst>(copy)) {
      store->setAlignment(Align(word));
    }
    return builder.Insert(copy);
  };
  const uint64_t words = access.size() / word;
  Type *element = access.type->getScalarSizeInBits() == word * 8 ? access.type->getScalarType()
                                                                 : builder.getIntNTy(word * 8);
  auto *split = FixedVectorType::get(element, words);
  if (words == 1) {
    instruction.replaceAllUsesWith(copy_for_word(0));
  } else if (isa<LoadInst>(instruction)) {
    Value *whole = PoisonValue::get(split);
    for (uint64_t index = 0; index < words; ++index) {
      Instruction *part = copy_for_word(index);
      part->mutateType(element);
      whole = builder.CreateInsertElement(whole, part, index);
    }
    instruction.replaceAllUsesWith(builder.CreateBitCast(whole, access.type));
  } else {
    Value *whole = builder.CreateBitCast(instruction.getOperand(0), split);
    for (uint64_t index = 0; index < words; ++index) {
      Value *part = builder.CreateExtractElement(whole, index);
      copy_for_word(index)->setOperand(0, part);
    }
  }
  instruction.eraseFromParent();
}

/// Where each local argument starts, and then where the last one ends.
SmallVector<uint64_t> argument_places(const Function &item, const target::LaunchShape &shape) {
  SmallVector<uint64_t> places{alignTo(fact::local_memory_size.of(item), CPUDEV_LOCAL_ALIGNMENT)};
  for (const uint64_t size : shape.local_bytes) {
    places.push_back(alignTo(places.back() + size, CPUDEV_LOCAL_ALIGNMENT));
  }
  return places;
}

} // namespace

uint64_t total_local_bytes(const Function &item, const target::LaunchShape &shape) {
  return argument_places(item, shape).back();
}

bool can_interleave_local_memory(const Function &item) {
  const SmallVector<LocalAccess> accesses = local_accesses(item);
  const uint64_t word = word_size(accesses);
  const auto splits = [&](const LocalAccess &access) {
    const Type *element = access.type->getScalarType();
    const bool is_number = element->isIntegerTy() || element->isFloatingPointTy();
    return is_number && element->getScalarSizeInBits() % 8 == 0 &&
           (access.size() == word || !cast<Instruction>(access.address->getUser())->isAtomic());
  };
  return all_of(accesses, splits) && all_of(instructions(item), keeps_pointers_in_sight);
}

void interleave_local_memory(Function &item, const target::LaunchShape &shape, unsigned groups) {
  const SmallVector<uint64_t> places = argument_places(item, shape);
  IRBuilder<> builder(&item.getEntryBlock(), item.getEntryBlock().begin());
  size_t number = 0;
  for (Argument &parameter : drop_begin(item.args(), field::count)) {
    if (is_local_pointer(parameter)) {
      if (number == shape.local_bytes.size()) {
        fail_usage("the launch's shape lacks the size of a local argument");
      }
      parameter.replaceAllUsesWith(builder.CreateInBoundsPtrAdd(
          item.getArg(field::local_memory), builder.getInt64(places[number++])));
    }
  }
  const SmallVector<LocalAccess> accesses = local_accesses(item);
  const uint64_t word = word_size(accesses);
  for (const LocalAccess &access : accesses) {
    map_access(access, word, groups);
  }
  fact::local_memory_size.set(item, places.back() * groups);
}

} // namespace cpudev::compiler
