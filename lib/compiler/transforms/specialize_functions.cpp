#include "transforms/specialize_functions.hpp"

#include "analysis/private_memory.hpp"
#include "ir/facts.hpp"
#include "ir/source_name.hpp"
#include "transforms/infer_address_spaces.hpp"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <map>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr size_t most_variants = 16;

/// A space for each parameter, which is `generic_memory` for all that keep their type.
using ParameterSpaces = std::vector<unsigned>;

struct Variant {
  Function *source = nullptr;
  ParameterSpaces parameters;
  std::unique_ptr<PointerSpaces> spaces;
  unsigned result = space::generic_memory;
  /// Null until a call needs it. It is `source` if that has no generic parameter or result.
  Function *made = nullptr;
};

bool has_generic_pointers(const Function &function) {
  return any_of(instructions(function), [](const Instruction &instruction) {
    return is_generic_pointer(instruction) ||
           any_of(instruction.operands(), [](const Use &use) { return is_generic_pointer(*use); });
  });
}

void promote_generic_variables(Function &function) {
  Type *generic = PointerType::get(function.getContext(), space::generic_memory);
  // A variable is free only once those that hold its address are.
  for (std::optional<DominatorTree> dominators;;) {
    SmallVector<AllocaInst *> variables = private_variables(function);
    erase_if(variables, [&](const AllocaInst *variable) {
      return variable->getAllocatedType() != generic || !isAllocaPromotable(variable);
    });
    if (variables.empty()) {
      return;
    }
    PromoteMemToReg(variables, dominators ? *dominators : dominators.emplace(function));
  }
}

Function *defined_callee(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee && !callee->isDeclaration() && !callee->isVarArg() ? callee : nullptr;
}

/// Null is as good in private memory as in any other.
unsigned named_or_generic(unsigned found) {
  return found == PointerSpaces::any_space ? space::private_memory : found;
}

Type *in_space(Type *type, unsigned named) {
  return named != space::generic_memory ? PointerType::get(type->getContext(), named) : type;
}

void redirect_call(CallInst &call, Function &variant) {
  IRBuilder<> builder(&call);
  SmallVector<Value *> arguments;
  for (const auto &[argument, parameter] : zip(call.args(), variant.args())) {
    arguments.push_back(builder.CreateAddrSpaceCast(argument, parameter.getType()));
  }
  CallInst *redirected = builder.CreateCall(&variant, arguments);
  redirected->setAttributes(call.getAttributes());
  redirected->copyMetadata(call);
  redirected->copyIRFlags(&call);
  call.replaceAllUsesWith(builder.CreateAddrSpaceCast(redirected, call.getType()));
  call.eraseFromParent();
}

class Specializer {
public:
  void specialize(Module &module) {
    for (Function *kernel : functions_at(Stage::Kernel, module)) {
      make(variant_of(*kernel, ParameterSpaces(kernel->arg_size(), space::generic_memory)));
    }
    // Nothing that has been analysed may change before all variants are made.
    for (const auto &[call, variant] : redirections_) {
      redirect_call(*call, *variant);
    }
    for (const Variant *variant : made_) {
      infer_address_spaces(*variant->made);
      if (variant->made != variant->source) {
        clear_stage(*variant->source);
      }
    }
  }

private:
  Variant &variant_of(Function &function, ParameterSpaces parameters) {
    std::map<ParameterSpaces, Variant> &variants = variants_[&function];
    if (variants.empty()) {
      promote_generic_variables(function);
    } else if (variants.size() >= most_variants && !variants.contains(parameters)) {
      parameters.assign(parameters.size(), space::generic_memory);
    }
    const auto [place, is_new] = variants.try_emplace(parameters);
    Variant &variant = place->second;
    if (is_new) {
      variant.source = &function;
      variant.parameters = std::move(parameters);
      analyse(variant);
    }
    return variant;
  }

  Variant &variant_for(const CallInst &call, const PointerSpaces &spaces) {
    ParameterSpaces parameters;
    for (const Value *argument : call.args()) {
      parameters.push_back(is_generic_pointer(*argument) ? named_or_generic(spaces.of(argument))
                                                         : space::generic_memory);
    }
    return variant_of(*call.getCalledFunction(), std::move(parameters));
  }

  void analyse(Variant &variant) {
    variant.spaces = std::make_unique<PointerSpaces>(
        *variant.source, variant.parameters, [this](const CallInst &call, const auto &so_far) {
          return defined_callee(call) ? variant_for(call, so_far).result : space::generic_memory;
        });
    const PointerSpaces &spaces = *variant.spaces;
    std::optional<unsigned> result;
    for (const BasicBlock &block : *variant.source) {
      const auto *exit = dyn_cast<ReturnInst>(block.getTerminator());
      if (const Value *value = exit ? exit->getReturnValue() : nullptr;
          value && is_generic_pointer(*value)) {
        result = PointerSpaces::join(result.value_or(PointerSpaces::any_space), spaces.of(value));
      }
    }
    variant.result = named_or_generic(result.value_or(space::generic_memory));
  }

  Function &make(Variant &variant) {
    if (variant.made) {
      return *variant.made;
    }
    Function &source = *variant.source;
    const bool is_copied =
        any_of(source.args(), is_generic_pointer) || variant.result != space::generic_memory;
    ValueToValueMapTy copies;
    variant.made = is_copied ? &copy_for(variant, copies) : &source;
    made_.push_back(&variant);
    for (Instruction &instruction : instructions(source)) {
      if (const Function *callee = defined_callee(instruction)) {
        auto &call = cast<CallInst>(instruction);
        if (Function &target = make(variant_for(call, *variant.spaces)); &target != callee) {
          redirections_.emplace_back(is_copied ? cast<CallInst>(copies[&call]) : &call, &target);
        }
      }
    }
    return *variant.made;
  }

  static Function &copy_for(const Variant &variant, ValueToValueMapTy &copies) {
    Function &source = *variant.source;
    SmallVector<Type *> types;
    for (const auto &[parameter, named] : zip(source.args(), variant.parameters)) {
      types.push_back(in_space(parameter.getType(), named));
    }
    Type *result = in_space(source.getReturnType(), variant.result);
    Function &copy =
        *Function::Create(FunctionType::get(result, types, false), Function::InternalLinkage);
    source.getParent()->getFunctionList().insert(source.getIterator(), &copy);
    SmallVector<Instruction *> casts;
    for (const auto &[old, parameter] : zip(source.args(), copy.args())) {
      parameter.setName(old.getName());
      copies[&old] = &parameter;
      if (old.getType() != parameter.getType()) {
        copies[&old] = casts.emplace_back(new AddrSpaceCastInst(&parameter, old.getType()));
      }
    }
    SmallVector<ReturnInst *> exits;
    CloneFunctionInto(&copy, &source, copies, CloneFunctionChangeType::LocalChangesOnly, exits);
    copy.setAttributes(source.getAttributes());
    copy.setLinkage(Function::InternalLinkage);
    for (Instruction *cast : casts) {
      cast->insertInto(&copy.getEntryBlock(), copy.getEntryBlock().begin());
    }
    for (ReturnInst *exit : exits) {
      if (Value *value = exit->getReturnValue()) {
        exit->setOperand(0, IRBuilder<>(exit).CreateAddrSpaceCast(value, result));
      }
    }
    // The first variant takes the symbol.
    const std::string symbol = source.getName().str();
    fact::name_in_source.set(copy, source_name(source));
    fact::name_in_source.set(source, source_name(copy));
    copy.takeName(&source);
    source.setName(symbol);
    return copy;
  }

  /// The elements stay in place while others are added.
  std::map<const Function *, std::map<ParameterSpaces, Variant>> variants_;
  SmallVector<const Variant *> made_;
  SmallVector<std::pair<CallInst *, Function *>> redirections_;
};

} // namespace

void specialize_functions(Module &module) {
  if (any_of(module, has_generic_pointers)) {
    Specializer().specialize(module);
    // The inlining policy counts calls, and must not see those in the replaced functions.
    ModuleAnalysisManager analyses;
    GlobalDCEPass().run(module, analyses);
  }
}

} // namespace cpudev::compiler
