#include "transforms/infer_address_spaces.hpp"

#include "ir/intrinsics.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

bool forwards_pointers(const Value &value) {
  return isa<GetElementPtrInst, PHINode, SelectInst, FreezeInst>(value);
}

/// Clang writes NULL as a cast of another space's null, which LLVM does not fold.
bool is_null_in_any_space(const Value *pointer) {
  const auto *cast = dyn_cast<AddrSpaceCastOperator>(pointer);
  return cast ? is_null_in_any_space(cast->getPointerOperand()) : isa<ConstantPointerNull>(pointer);
}

/// The space of a generic pointer that shows it: a cast, or a constant.
unsigned shown_space(const Value *pointer) {
  if (isa<UndefValue>(pointer) || is_null_in_any_space(pointer)) {
    return PointerSpaces::any_space;
  }
  if (const auto *cast = dyn_cast<AddrSpaceCastOperator>(pointer)) {
    return cast->getSrcAddressSpace();
  }
  const auto *step = isa<Constant>(pointer) ? dyn_cast<GEPOperator>(pointer) : nullptr;
  return step ? std::min(shown_space(step->getPointerOperand()), space::generic_memory)
              : space::generic_memory;
}

/// For a pointer whose shown space is `named` or any.
Value *without_cast(Value *pointer, unsigned named) {
  auto *type = PointerType::get(pointer->getContext(), named);
  if (shown_space(pointer) == PointerSpaces::any_space) {
    return isa<UndefValue>(pointer) ? UndefValue::get(type) : Constant::getNullValue(type);
  }
  if (auto *cast = dyn_cast<AddrSpaceCastOperator>(pointer)) {
    return cast->getPointerOperand();
  }
  auto &step = *cast<GEPOperator>(pointer);
  return ConstantExpr::getGetElementPtr(
      step.getSourceElementType(), cast<Constant>(without_cast(step.getPointerOperand(), named)),
      SmallVector<Value *>(step.indices()), step.getNoWrapFlags());
}

/// Folds a constant that casts null, or that casts a generic pointer back to its space.
Value *without_round_trip(Value *constant) {
  auto *cast = dyn_cast<AddrSpaceCastOperator>(constant);
  if (cast && is_null_in_any_space(cast)) {
    return Constant::getNullValue(cast->getType());
  }
  const bool returns = cast && is_generic_pointer(*cast->getPointerOperand()) &&
                       shown_space(cast->getPointerOperand()) == cast->getDestAddressSpace();
  return returns ? without_cast(cast->getPointerOperand(), cast->getDestAddressSpace()) : constant;
}

/// Its users get a cast back to a generic pointer.
void give_named_type(Instruction &pointer, unsigned named) {
  auto *type = PointerType::get(pointer.getContext(), named);
  const auto place = isa<PHINode>(pointer) ? pointer.getParent()->getFirstInsertionPt()
                                           : std::next(pointer.getIterator());
  auto *cast = new AddrSpaceCastInst(PoisonValue::get(type), pointer.getType(), "", place);
  pointer.replaceAllUsesWith(cast);
  pointer.mutateType(type);
  cast->setOperand(0, &pointer);
}

void use_named_operands(User &user, unsigned named) {
  for (Use &operand : user.operands()) {
    if (is_generic_pointer(*operand)) {
      operand.set(without_cast(operand, named));
    }
  }
}

bool takes_any_space(const Use &use) {
  const User *user = use.getUser();
  if (isa<StoreInst>(user)) {
    return use.getOperandNo() == StoreInst::getPointerOperandIndex();
  }
  return isa<MemIntrinsic>(user) ||
         (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst, PtrToIntInst, AddrSpaceCastInst>(user) &&
          use.getOperandNo() == 0);
}

void redeclare_for_operands(MemIntrinsic &bulk) {
  SmallVector<Type *, 3> types{bulk.getRawDest()->getType()};
  if (const auto *copy = dyn_cast<MemTransferInst>(&bulk)) {
    types.push_back(copy->getRawSource()->getType());
  }
  types.push_back(bulk.getLength()->getType());
  bulk.setCalledFunction(Intrinsic::getDeclaration(bulk.getModule(), bulk.getIntrinsicID(), types));
}

/// May erase `user`. Returns whether it has changed.
bool look_through_casts(Instruction &user) {
  bool changed = false;
  for (Use &operand : user.operands()) {
    if (isa<ConstantExpr>(operand)) {
      operand.set(without_round_trip(operand));
    }
    const unsigned named = is_generic_pointer(*operand) ? shown_space(operand) : ~0U;
    if (named < space::generic_memory && takes_any_space(operand)) {
      operand.set(without_cast(operand, named));
      changed = true;
    }
  }
  Value *replacement = nullptr;
  if (auto *bulk = dyn_cast<MemIntrinsic>(&user); bulk && changed) {
    redeclare_for_operands(*bulk);
  } else if (isa<AddrSpaceCastInst>(user) && user.getOperand(0)->getType() == user.getType()) {
    replacement = user.getOperand(0);
  } else if (isa<ICmpInst>(user) && is_generic_pointer(*user.getOperand(0))) {
    const unsigned named =
        PointerSpaces::join(shown_space(user.getOperand(0)), shown_space(user.getOperand(1)));
    if (named < space::generic_memory) {
      use_named_operands(user, named);
      changed = true;
    }
  } else if (called_intrinsic(user) == ItemIntrinsic::AddressSpace) {
    if (const unsigned named = shown_space(user.getOperand(0)); named != space::generic_memory) {
      replacement = ConstantInt::get(user.getType(), std::min(named, space::generic_memory));
    }
  }
  if (replacement) {
    user.replaceAllUsesWith(replacement);
    user.eraseFromParent();
  }
  return changed || replacement;
}

} // namespace

bool is_generic_pointer(const Value &value) {
  const auto *type = dyn_cast<PointerType>(value.getType());
  return type && type->getAddressSpace() == space::generic_memory;
}

unsigned PointerSpaces::join(unsigned one, unsigned other) {
  return one == any_space                     ? other
         : other == any_space || other == one ? one
                                              : space::generic_memory;
}

PointerSpaces::PointerSpaces(const Function &function, ArrayRef<unsigned> parameters,
                             CallRule of_call) {
  for (const auto &[parameter, given] : zip(function.args(), parameters)) {
    spaces_[&parameter] = given;
  }
  SmallVector<const Instruction *> pointers;
  for (const Instruction &instruction : instructions(function)) {
    if (is_generic_pointer(instruction) && !isa<AddrSpaceCastInst>(instruction)) {
      spaces_[&instruction] = any_space;
      pointers.push_back(&instruction);
    }
  }
  SetVector<const Instruction *> pending(pointers.rbegin(), pointers.rend());
  const auto lower = [&](const Instruction *pointer, unsigned found) {
    const unsigned joined = join(of(pointer), found);
    if (std::exchange(spaces_[pointer], joined) != joined) {
      for (const User *user : pointer->users()) {
        if (spaces_.contains(user)) {
          pending.insert(cast<Instruction>(user));
        }
      }
    }
  };
  const auto settle = [&] {
    while (!pending.empty()) {
      const Instruction *pointer = pending.pop_back_val();
      lower(pointer, derive(*pointer, of_call));
    }
  };
  settle();
  // What is made of null alone has no space to take.
  for (const Instruction *pointer : pointers) {
    if (of(pointer) == any_space) {
      lower(pointer, space::generic_memory);
    }
  }
  settle();
}

unsigned PointerSpaces::of(const Value *pointer) const {
  const auto found = spaces_.find(pointer);
  return found != spaces_.end() ? found->second : shown_space(pointer);
}

unsigned PointerSpaces::derive(const Instruction &pointer, CallRule of_call) const {
  if (const auto *call = dyn_cast<CallInst>(&pointer); call && of_call) {
    return of_call(*call, *this);
  }
  if (!forwards_pointers(pointer)) {
    return space::generic_memory;
  }
  unsigned joined = any_space;
  for (const Value *operand : pointer.operand_values()) {
    joined = is_generic_pointer(*operand) ? join(joined, of(operand)) : joined;
  }
  return joined;
}

bool infer_address_spaces(Function &function) {
  const PointerSpaces spaces(function);
  SmallVector<Instruction *> resolved;
  for (Instruction &instruction : instructions(function)) {
    if (is_generic_pointer(instruction) && forwards_pointers(instruction) &&
        spaces.of(&instruction) != space::generic_memory) {
      resolved.push_back(&instruction);
    }
  }
  for (Instruction *pointer : resolved) {
    give_named_type(*pointer, spaces.of(pointer));
  }
  for (Instruction *pointer : resolved) {
    use_named_operands(*pointer, pointer->getType()->getPointerAddressSpace());
  }
  bool changed = !resolved.empty();
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    changed |= look_through_casts(instruction);
  }
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    if (isa<AddrSpaceCastInst>(instruction) && instruction.use_empty()) {
      instruction.eraseFromParent();
    }
  }
  return changed;
}

} // namespace cpudev::compiler
