#include "checks/provenance.hpp"

#include "checks/marks.hpp"
#include "ir/address_space.hpp"
#include "ir/facts.hpp"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

CheckedObject::Kind kind_of(const GlobalVariable &variable) {
  using enum CheckedObject::Kind;
  return variable.getAddressSpace() == space::local_memory ? local_variable
         : variable.isConstant()                           ? constant_variable
                                                           : global_variable;
}

Provenance::Origin within(IRBuilderBase &builder, Value *object, Value *pointer) {
  Value *address = builder.CreatePtrToInt(pointer, builder.getInt64Ty());
  return {object, builder.CreateSub(address,
                                    object_field(builder, object, offsetof(CheckedObject, start)))};
}

} // namespace

Provenance::Provenance(Function &function, CheckCalls &calls, const Compilation &compilation)
    : function_(function), calls_(calls) {
  for (const Signature &signature : compilation.signatures) {
    signature_ = signature.symbol == function.getName() ? &signature : signature_;
  }
}

Provenance::Origin Provenance::of(Value *pointer) {
  const Origin origin = known_or_derived(pointer);
  // A list in place of recursion, since a web of phis may be of any depth.
  while (!open_phis_.empty()) {
    PHINode &phi = *open_phis_.pop_back_val();
    const Origin merged = origins_.at(&phi);
    for (const auto &[value, block] : zip(phi.incoming_values(), phi.blocks())) {
      const Origin incoming = known_or_derived(value);
      cast<PHINode>(merged.object)->addIncoming(incoming.object, block);
      cast<PHINode>(merged.offset)->addIncoming(incoming.offset, block);
    }
  }
  return origin;
}

Provenance::Origin Provenance::known_or_derived(Value *pointer) {
  if (const auto known = origins_.find(pointer); known != origins_.end()) {
    return known->second;
  }
  const Origin origin = derive(pointer);
  return origins_[pointer] = origin;
}

Provenance::Origin Provenance::derive(Value *pointer) {
  BasicBlock &entry = function_.getEntryBlock();
  IRBuilder<> builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
  if (auto *phi = dyn_cast<PHINode>(pointer)) {
    builder.SetInsertPoint(phi);
    open_phis_.push_back(phi);
    return {builder.CreatePHI(builder.getPtrTy(space::constant_memory), 2),
            builder.CreatePHI(builder.getInt64Ty(), 2)};
  }
  if (auto *instruction = dyn_cast<Instruction>(pointer);
      instruction && !isa<AllocaInst>(pointer)) {
    builder.SetInsertPoint(instruction->getNextNode());
  }
  if (auto *step = dyn_cast<GEPOperator>(pointer)) {
    const Origin base = known_or_derived(step->getPointerOperand());
    Value *distance = emitGEPOffset(&builder, function_.getDataLayout(), step, true);
    // The entry's code for the base of a constant lies after the builder's place.
    if (auto *offset = dyn_cast<Instruction>(base.offset); offset && isa<Constant>(pointer)) {
      builder.SetInsertPoint(offset->getNextNode());
    }
    return {base.object, builder.CreateAdd(base.offset, distance)};
  }
  if (isa<AddrSpaceCastOperator, BitCastOperator, FreezeInst>(pointer)) {
    return known_or_derived(cast<User>(pointer)->getOperand(0));
  }
  if (auto *choice = dyn_cast<SelectInst>(pointer)) {
    const Origin one = known_or_derived(choice->getTrueValue());
    const Origin other = known_or_derived(choice->getFalseValue());
    return {builder.CreateSelect(choice->getCondition(), one.object, other.object),
            builder.CreateSelect(choice->getCondition(), one.offset, other.offset)};
  }
  if (Value *object = pinned_object(*pointer)) {
    return {object, builder.getInt64(0)};
  }
  if (const auto *variable = dyn_cast<AllocaInst>(pointer)) {
    return variable->isArrayAllocation() ? unchecked()
                                         : of_variable(CheckedObject::Kind::private_variable,
                                                       variable->getAllocatedType(), "");
  }
  if (const auto *variable = dyn_cast<GlobalVariable>(pointer)) {
    const std::optional<StringRef> name = marked_name(*variable);
    return name ? of_variable(kind_of(*variable), variable->getValueType(), *name) : unchecked();
  }
  auto *parameter = dyn_cast<Argument>(pointer);
  return parameter ? of_parameter(builder, *parameter) : look_up(builder, pointer);
}

Provenance::Origin Provenance::of_parameter(IRBuilderBase &builder, Argument &parameter) {
  const unsigned number = parameter.getArgNo();
  if (parameter.hasByValAttr()) {
    return of_variable(CheckedObject::Kind::private_variable, parameter.getParamByValType(),
                       signature_ ? StringRef(signature_->parameters[number].name) : "");
  }
  if (!is_at(Stage::Kernel, function_)) {
    return look_up(builder, &parameter);
  }
  Value *object = calls_.call(builder, CheckService::Argument, builder.getInt64(number));
  return is_local_pointer(parameter) ? Origin{object, builder.getInt64(0)}
                                     : within(builder, object, &parameter);
}

Provenance::Origin Provenance::of_variable(CheckedObject::Kind kind, Type *type, StringRef name) {
  return {calls_.variable(kind, function_.getDataLayout().getTypeAllocSize(type), name),
          ConstantInt::get(Type::getInt64Ty(function_.getContext()), 0)};
}

Provenance::Origin Provenance::look_up(IRBuilderBase &builder, Value *pointer) {
  if (isa<UndefValue>(pointer) || is_local_pointer(*pointer) ||
      (pointer->getType() == builder.getPtrTy() && !isa<ConstantPointerNull>(pointer))) {
    return unchecked();
  }
  return within(builder, calls_.call(builder, CheckService::Find, pointer), pointer);
}

Provenance::Origin Provenance::unchecked() {
  return {calls_.anything(),
          ConstantInt::get(Type::getInt64Ty(function_.getContext()), CheckCalls::middle_offset)};
}

} // namespace cpudev::compiler
