#include "checks/marks.hpp"

#include "checks/check_calls.hpp"
#include "ir/address_space.hpp"
#include "ir/builtin.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace cpudev::compiler {
using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

constexpr StringLiteral pin_name = "cpudev.pin";
constexpr StringLiteral undefined_prefix = "cpudev.undefined";
constexpr StringLiteral variable_name_attribute = "cpudev.variable-name";
constexpr StringLiteral own_barrier_metadata = "cpudev.own-barrier";
/// A larger struct would not stay in registers anyway.
constexpr uint64_t largest_unpinned_variable = 128;

const CallInst *as_call_of(const Value &value, StringRef prefix) {
  const auto *call = dyn_cast<CallInst>(&value);
  return call && call->getCalledOperand()->getName().starts_with(prefix) ? call : nullptr;
}

/// The functions that all of a sub-group must reach together.
bool needs_whole_sub_group(StringRef name) {
  name.consume_front("intel_");
  return name.consume_front("sub_group_") &&
         (is_contained({"barrier", "all", "any", "broadcast"}, name) ||
          name.starts_with("reduce_") || name.starts_with("scan_") || name.starts_with("block_"));
}

class Marker {
public:
  Marker(Module &module, target::Checks checks)
      : module_(module), calls_(module), checks_(checks) {}

  void mark(Function &function) {
    for (Instruction *instruction : to_vector(make_pointer_range(instructions(function)))) {
      instruction->setMetadata(LLVMContext::MD_prof, nullptr);
      if (match(instruction, m_CombineOr(m_Intrinsic<Intrinsic::expect>(),
                                         m_Intrinsic<Intrinsic::expect_with_probability>()))) {
        instruction->replaceAllUsesWith(instruction->getOperand(0));
        instruction->eraseFromParent();
      } else if (is_barrier(*instruction)) {
        instruction->setMetadata(own_barrier_metadata, MDNode::get(module_.getContext(), {}));
      } else if (auto *call = dyn_cast<CallInst>(instruction)) {
        announce_sub_group_function(*call);
      }
    }
    BasicBlock &entry = function.getEntryBlock();
    Instruction &start = *entry.getFirstNonPHIOrDbgOrAlloca();
    for (Instruction *instruction :
         to_vector(make_pointer_range(make_range(entry.begin(), start.getIterator())))) {
      if (auto *variable = dyn_cast<AllocaInst>(instruction);
          variable && variable->isStaticAlloca()) {
        mark_variable(*variable, *entry.getFirstNonPHIOrDbgOrAlloca());
      }
    }
  }

private:
  void announce_sub_group_function(CallInst &call) {
    const Function *callee = call.getCalledFunction();
    const std::optional<Overload> overload = callee ? Overload::of(*callee) : std::nullopt;
    if ((checks_ & (target::check_races | target::check_barriers)) == 0 || !overload ||
        !needs_whole_sub_group(overload->name)) {
      return;
    }
    const bool is_plain = overload->name == "sub_group_barrier" && call.arg_size() != 0;
    Constant *site = calls_.site(
        call.getDebugLoc(), CheckSite::of_sub_group | (is_plain ? 0U : CheckSite::is_collective),
        overload->name);
    IRBuilder<> builder(&call);
    Value *index = ask_item(builder, ItemIntrinsic::LocalLinearId);
    calls_.call(builder, CheckService::Arrive,
                {site, index, is_plain ? call.getArgOperand(0) : builder.getInt32(0)});
    calls_.call(builder, CheckService::Depart, {site, index});
  }

  Value *call_pure(IRBuilderBase &builder, Function *&callee, StringRef name, Type *result,
                   ArrayRef<Value *> arguments) {
    if (!callee) {
      const auto types = to_vector(map_range(arguments, std::mem_fn(&Value::getType)));
      callee = Function::Create(FunctionType::get(result, types, false), Function::ExternalLinkage,
                                name, module_);
      callee->setDoesNotAccessMemory();
      callee->setDoesNotThrow();
      callee->setWillReturn();
    }
    return builder.CreateCall(callee, arguments);
  }

  void mark_variable(AllocaInst &variable, Instruction &start) {
    const uint64_t size = module_.getDataLayout().getTypeAllocSize(variable.getAllocatedType());
    const TinyPtrVector<DbgVariableRecord *> declarations = findDVRDeclares(&variable);
    const DbgVariableRecord *declaration = declarations.empty() ? nullptr : declarations.front();
    const StringRef name = declaration ? declaration->getVariable()->getName() : "";
    Type *type = variable.getAllocatedType();
    const bool is_pinned =
        type->isArrayTy() || variable.isArrayAllocation() || size > largest_unpinned_variable;

    IRBuilder<> builder(&start);
    Value *address = &variable;
    if (is_pinned) {
      Constant *object = calls_.variable(CheckedObject::Kind::private_variable, size, name);
      address = call_pure(builder, pin_, pin_name, variable.getType(), {&variable, object});
    }
    SmallVector<Instruction *> births;
    for (Use &use : make_early_inc_range(variable.uses())) {
      auto *user = cast<Instruction>(use.getUser());
      if (user->isLifetimeStartOrEnd()) {
        if (cast<IntrinsicInst>(user)->getIntrinsicID() == Intrinsic::lifetime_start) {
          births.push_back(user->getNextNode());
        }
      } else if (user != address) {
        use.set(address);
      }
    }
    if ((checks_ & target::check_uninit) == 0 || type->isTargetExtTy() || size == 0) {
      return;
    }
    for (Instruction *birth : births.empty() ? SmallVector{&start} : births) {
      builder.SetInsertPoint(birth);
      if (is_pinned) {
        calls_.call(builder, CheckService::FillShadow,
                    {address, builder.getInt64(size), builder.getInt8(0xff)});
      } else {
        Constant *site = calls_.site(declaration ? declaration->getDebugLoc().get() : nullptr,
                                     CheckSite::declares, name);
        builder.CreateAlignedStore(
            call_pure(builder, undefined_values_[type], undefined_prefix, type, {site}), address,
            variable.getAlign());
      }
    }
  }

  Module &module_;
  CheckCalls calls_;
  target::Checks checks_;
  Function *pin_ = nullptr;
  DenseMap<Type *, Function *> undefined_values_;
};

void mark_global(GlobalVariable &variable) {
  SmallVector<DIGlobalVariableExpression *> declarations;
  variable.getDebugInfo(declarations);
  variable.addAttribute(variable_name_attribute,
                        !declarations.empty()          ? declarations[0]->getVariable()->getName()
                        : variable.hasPrivateLinkage() ? ""
                                                       : variable.getName());
}

} // namespace

void mark_for_checks(Module &module, Compilation &compilation) {
  const target::Checks checks = compilation.options.checks;
  if (checks == 0) {
    return;
  }
  for (Signature &signature : compilation.signatures) {
    signature.checks = checks;
  }
  for_each(module.globals(), mark_global);
  Marker marker(module, checks);
  for (Function *function : to_vector(make_pointer_range(module))) {
    if (!function->isDeclaration()) {
      marker.mark(*function);
    }
  }
}

void drop_marks(Module &module, Compilation &compilation) {
  if (compilation.options.checks == 0) {
    return;
  }
  for (Function &function : make_early_inc_range(module)) {
    const bool is_pin = function.getName() == pin_name;
    if (is_pin || function.getName().starts_with(undefined_prefix)) {
      for (User *call : make_early_inc_range(function.users())) {
        call->replaceAllUsesWith(is_pin ? call->getOperand(0)
                                        : Constant::getNullValue(call->getType()));
        cast<Instruction>(call)->eraseFromParent();
      }
      function.eraseFromParent();
    }
  }
  if (!compilation.options.has_debug_info) {
    StripDebugInfo(module);
  }
}

Value *pinned_object(const Value &value) {
  const CallInst *pin = as_call_of(value, pin_name);
  return pin ? pin->getArgOperand(1) : nullptr;
}

Value *undefined_since(const Value &value) {
  const CallInst *undefined = as_call_of(value, undefined_prefix);
  return undefined ? undefined->getArgOperand(0) : nullptr;
}

std::optional<StringRef> marked_name(const GlobalVariable &variable) {
  return variable.hasAttribute(variable_name_attribute)
             ? std::optional(variable.getAttribute(variable_name_attribute).getValueAsString())
             : std::nullopt;
}

bool is_for_rare_operands(const Instruction &branch) {
  return !is_check(branch) && branch.hasMetadata(LLVMContext::MD_prof);
}

bool is_programs_own(const Instruction &barrier) {
  return barrier.getMetadata(own_barrier_metadata) != nullptr;
}

} // namespace cpudev::compiler
