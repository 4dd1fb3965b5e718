#include "analysis/pointer_webs.hpp"

#include "analysis/private_memory.hpp"
#include "ir/subroutine.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/IntrinsicInst.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr uint64_t narrow_granule = 4;
constexpr uint64_t largest_granule = 8;

bool is_narrow_access(Value *access) {
  if (!isa<LoadInst, StoreInst>(access)) {
    return false;
  }
  const uint64_t size =
      cast<Instruction>(access)->getDataLayout().getTypeStoreSize(getLoadStoreType(access));
  return size == 1 || (size == 2 && getLoadStoreAlignment(access) >= 2);
}

std::optional<uint64_t> access_unit(Instruction &access) {
  Type *type = getLoadStoreType(&access);
  const DataLayout &layout = access.getDataLayout();
  const bool has_plain_elements =
      !type->isVectorTy() || (type->getScalarSizeInBits() != 0 && // Pointers have no such size.
                              type->getScalarSizeInBits() % 8 == 0);
  if (access.isVolatile() || access.isAtomic() || type->isAggregateType() || !has_plain_elements) {
    return std::nullopt;
  }
  if (is_narrow_access(&access)) {
    return narrow_granule;
  }
  // A granule holds no more than one element of a vector such as float4.
  return layout.getTypeStoreSize(type) |
         std::max<uint64_t>(layout.getTypeStoreSize(type->getScalarType()), narrow_granule);
}

std::optional<uint64_t> offset_unit(const GetElementPtrInst &step) {
  MapVector<Value *, APInt> terms;
  APInt constant(64, 0);
  if (step.getType()->isVectorTy() ||
      !step.collectOffset(step.getDataLayout(), 64, terms, constant)) {
    return std::nullopt;
  }
  for (const auto &[index, scale] : terms) {
    constant |= scale;
  }
  return is_loose_offset(step) ? 0 : constant.getZExtValue();
}

void add_to_web(Value *pointer, PointerWeb &web) {
  if (pointer->getType()->isPointerTy() && !isa<UndefValue, ConstantPointerNull>(pointer)) {
    web.pointers.insert(pointer);
  }
}

bool passes_pointers_on(const Value &value) {
  return isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst, FreezeInst>(value) &&
         value.getType()->isPointerTy();
}

} // namespace

bool is_loose_offset(const Value &pointer) {
  return isa<GetElementPtrInst>(pointer) && all_of(pointer.uses(), [](const Use &use) {
           return is_narrow_access(use.getUser()) || is_loose_offset(*use.getUser());
         });
}

PointerWeb PointerWebs::web_of(Value &root) {
  PointerWeb web;
  web.pointers.insert(&root);
  uint64_t units = largest_granule;
  bool understood = true;
  const auto note = [&](std::optional<uint64_t> unit) {
    understood &= unit.has_value();
    units |= unit.value_or(0);
  };
  for (size_t index = 0; index < web.pointers.size(); ++index) {
    Value &pointer = *web.pointers[index];
    note(follow_sources(pointer, web));
    // A constant's uses are all over the module.
    if (!isa<Constant>(pointer)) {
      for_each(pointer.uses(), [&](const Use &use) { note(follow_use(use, web)); });
    }
  }
  web.granule = understood ? uint64_t{1} << countr_zero(units) : 0;
  return web;
}

std::optional<uint64_t> PointerWebs::follow_sources(Value &pointer, PointerWeb &web) {
  if (const auto *variable = dyn_cast<AllocaInst>(&pointer)) {
    return private_stride(*variable);
  }
  if (const auto *parameter = dyn_cast<Argument>(&pointer)) {
    return is_at(Stage::Subroutine, *parameter->getParent()) ? std::optional(0) : std::nullopt;
  }
  if (!passes_pointers_on(pointer)) {
    return std::nullopt;
  }
  for (Value *source : cast<Instruction>(pointer).operand_values()) {
    add_to_web(source, web);
  }
  const auto *step = dyn_cast<GetElementPtrInst>(&pointer);
  return step ? offset_unit(*step) : 0;
}

std::optional<uint64_t> PointerWebs::follow_use(const Use &use, PointerWeb &web) {
  auto &user = *cast<Instruction>(use.getUser());
  if (passes_pointers_on(user)) {
    add_to_web(&user, web);
    return 0;
  }
  if (isa<ICmpInst>(user)) {
    add_to_web(user.getOperand(1 - use.getOperandNo()), web);
    return 0;
  }
  if (isa<LoadInst>(user) ||
      (isa<StoreInst>(user) && use.getOperandNo() == StoreInst::getPointerOperandIndex())) {
    return access_unit(user);
  }
  if (isa<MemSetInst, MemCpyInst>(user) && !user.isVolatile()) {
    const auto *length = dyn_cast<ConstantInt>(cast<MemIntrinsic>(user).getLength());
    return length ? std::optional(length->getZExtValue()) : std::nullopt;
  }
  Function *callee = vectorizable_callee(user);
  return callee ? follow_call(cast<CallInst>(user), *callee->getArg(use.getOperandNo()), web)
                : std::nullopt;
}

std::optional<uint64_t> PointerWebs::follow_call(CallInst &call, Argument &parameter,
                                                 PointerWeb &web) {
  if (!parameters_.contains(&parameter)) {
    const PointerWeb inner = web_of(parameter);
    ParameterWeb &summary = parameters_[&parameter];
    summary.granule = inner.granule;
    for (const Value *pointer : make_filter_range(inner.pointers, IsaPred<Argument>)) {
      summary.parameters.push_back(cast<Argument>(pointer)->getArgNo());
    }
  }
  const ParameterWeb &summary = parameters_.at(&parameter);
  for (const unsigned number : summary.parameters) {
    add_to_web(call.getArgOperand(number), web);
  }
  return summary.granule != 0 ? std::optional(summary.granule) : std::nullopt;
}

} // namespace cpudev::compiler
