#include "frontend/retype_images.hpp"

#include "ir/image.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

class HandleTypes final : public ValueMapTypeRemapper {
public:
  Type *remapType(Type *type) override {
    if (type->getNumContainedTypes() == 0 && !type->isTargetExtTy()) {
      return type;
    }
    if (Type *known = replacements_.lookup(type)) {
      return known;
    }
    Type *replacement = rebuild(type);
    return replacements_[type] = replacement;
  }

  bool changes(Type *type) { return remapType(type) != type; }

  bool changes(Instruction &instruction) {
    const auto *variable = dyn_cast<AllocaInst>(&instruction);
    return changes(variable ? variable->getAllocatedType() : instruction.getType()) ||
           any_of(instruction.operand_values(),
                  [this](const Value *operand) { return changes(operand->getType()); });
  }

private:
  Type *rebuild(Type *type) {
    if (type->isTargetExtTy()) {
      const StringRef name = type->getTargetExtName();
      return name == "spirv.Image"     ? image_handle_type(type->getContext())
             : name == "spirv.Sampler" ? sampler_handle_type(type->getContext())
                                       : type;
    }
    const auto parts =
        to_vector(map_range(type->subtypes(), [this](Type *part) { return remapType(part); }));
    if (equal(parts, type->subtypes())) {
      return type;
    }
    if (const auto *function = dyn_cast<FunctionType>(type)) {
      return FunctionType::get(parts.front(), ArrayRef(parts).drop_front(), function->isVarArg());
    }
    if (const auto *record = dyn_cast<StructType>(type)) {
      return StructType::get(type->getContext(), parts, record->isPacked());
    }
    return ArrayType::get(parts.front(), type->getArrayNumElements());
  }

  DenseMap<Type *, Type *> replacements_;
};

/// Returns the function that has taken the place of `old`.
Function &retype_function(Function &old, HandleTypes &types) {
  Function &function = *Function::Create(cast<FunctionType>(types.remapType(old.getFunctionType())),
                                         old.getLinkage(), old.getAddressSpace());
  old.getParent()->getFunctionList().insert(old.getIterator(), &function);
  function.copyAttributesFrom(&old);
  function.copyMetadata(&old, 0);
  function.takeName(&old);
  function.splice(function.begin(), &old);
  for (const auto &[before, after] : zip(old.args(), function.args())) {
    before.mutateType(after.getType());
    before.replaceAllUsesWith(&after);
    after.takeName(&before);
  }
  old.replaceAllUsesWith(&function);
  old.eraseFromParent();
  return function;
}

void cast_constant_samplers(Module &module) {
  Function *initializer = module.getFunction("__translate_sampler_initializer");
  LLVMContext &context = module.getContext();
  if (!initializer || !initializer->isDeclaration()) {
    return;
  }
  FunctionType *type =
      FunctionType::get(sampler_handle_type(context), Type::getInt32Ty(context), false);
  for (User *user : make_early_inc_range(initializer->users())) {
    if (auto *call = dyn_cast<CallInst>(user); call && call->getFunctionType() == type) {
      IRBuilder<> builder(call);
      call->replaceAllUsesWith(builder.CreateIntToPtr(
          builder.CreateZExt(call->getArgOperand(0), builder.getInt64Ty()), call->getType()));
      call->eraseFromParent();
    }
  }
  if (initializer->use_empty()) {
    initializer->eraseFromParent();
  }
}

} // namespace

void retype_images(Module &module) {
  HandleTypes types;
  SmallVector<Function *> changed;
  for (Function &function : make_early_inc_range(module)) {
    if (types.changes(function.getFunctionType())) {
      changed.push_back(&retype_function(function, types));
    } else if (any_of(instructions(function),
                      [&](Instruction &instruction) { return types.changes(instruction); })) {
      changed.push_back(&function);
    }
  }
  ValueToValueMapTy values;
  constexpr int flag_bits = int{RF_IgnoreMissingLocals} | int{RF_NoModuleLevelChanges};
  // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): it is a set of flags.
  const auto flags = static_cast<RemapFlags>(flag_bits);
  for (Function *function : changed) {
    for (Instruction &instruction : instructions(function)) {
      RemapInstruction(&instruction, values, flags, &types);
    }
  }
  cast_constant_samplers(module);
}

} // namespace cpudev::compiler
