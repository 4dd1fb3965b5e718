#include "transforms/inline_calls.hpp"

#include "analysis/private_memory.hpp"
#include "common/failure.hpp"
#include "ir/address_space.hpp"
#include "ir/facts.hpp"
#include "ir/intrinsics.hpp"
#include "ir/source_name.hpp"
#include "ir/sub_group.hpp"
#include "ir/subroutine.hpp"
#include "transforms/flatten_switches.hpp"
#include "transforms/inlining_policy.hpp"
#include "transforms/optimize.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Far above any real kernel. Calls that cannot be kept, and double at each level, soon reach it.
constexpr size_t most_instructions = 2'000'000;
constexpr unsigned calls_of_common_helper = 32;

bool has_variable_size(const AllocaInst *variable) {
  return !isa<ConstantInt>(variable->getArraySize());
}

bool is_shared_pointer(const Argument &parameter) {
  return is_local_pointer(parameter) ||
         parameter.getType() == PointerType::get(parameter.getContext(), space::global_memory);
}

[[noreturn]] void refuse(const Function &function, const Twine &reason) {
  fail_build("the function '", source_name(function), "' ", reason.str());
}

class Flattener {
public:
  Flattener(Compilation &compilation, InliningPolicy &policy)
      : compilation_(compilation), policy_(policy) {}

  void flatten(Function &function) {
    if (finished_.contains(&function)) {
      return;
    }
    if (!started_.insert(&function).second) {
      refuse(function, "calls itself, and OpenCL C has no recursion");
    }
    const bool says_noinline = function.hasFnAttribute(Attribute::NoInline);
    function.removeFnAttr(Attribute::OptimizeNone);
    function.removeFnAttr(Attribute::NoInline);
    if (compilation_.options.checks != 0 && any_of(function.args(), is_shared_pointer)) {
      // The checks must see the accesses of a built-in such as an asynchronous copy.
      fact::outlined.set(function, false);
    }
    optimize(function, Passes::Promote, compilation_);

    SmallVector<CallInst *> calls;
    size_t size = function.getInstructionCount();
    for (Instruction &instruction : instructions(function)) {
      auto *call = dyn_cast<CallInst>(&instruction);
      Function *callee = call ? dyn_cast<Function>(call->getCalledOperand()) : nullptr;
      if (!callee || callee->isDeclaration()) {
        continue;
      }
      if (callee->getFunctionType() != call->getFunctionType()) {
        refuse(*callee, "is called with other types than it is defined with");
      }
      flatten(*callee);
      if (!fact::outlined.of(*callee) && !is_at(Stage::Subroutine, *callee)) {
        calls.push_back(call);
        size += callee->getInstructionCount();
      }
    }
    if (size > most_instructions) {
      refuse(function, "has over " + Twine(most_instructions) +
                           " instructions, with the functions that it calls");
    }
    inline_all(function, calls, compilation_);
    if (function.hasNUsesOrMore(calls_of_common_helper) && flatten_switches(function)) {
      optimize(function, Passes::Promote, compilation_);
    }
    if (is_at(Stage::Kernel, function) || fact::outlined.of(function)) {
      while (inline_all(function, policy_.affordable_calls(function), compilation_)) {
      }
    } else if (policy_.keeps(function, says_noinline)) {
      set_stage(function, Stage::Subroutine);
    }
    forget_restrict_if_others_run(function);
    if (fact::outlined.of(function)) {
      optimize(function, Passes::Item, compilation_);
    }
    finished_.insert(&function);
  }

private:
  static void forget_restrict_if_others_run(Function &function) {
    const auto lets_others_run = [](const Instruction &any) {
      const std::optional<SubGroupOperation> operation = SubGroupOperation::of(any);
      return is_barrier(any) || is_communicating_call(any) ||
             (operation && operation->kind == SubGroupOperation::Kind::Meet);
    };
    if (any_of(instructions(function), lets_others_run)) {
      for (Argument &argument : function.args()) {
        argument.removeAttr(Attribute::NoAlias);
      }
    }
  }

  Compilation &compilation_;
  InliningPolicy &policy_;
  SmallPtrSet<Function *, 32> started_;
  SmallPtrSet<Function *, 32> finished_;
};

} // namespace

void inline_calls(Module &module, Compilation &compilation) {
  InliningPolicy policy(compilation);
  Flattener flattener(compilation, policy);
  for (Function *kernel : functions_at(Stage::Kernel, module)) {
    policy.begin_kernel(*kernel);
    flattener.flatten(*kernel);
    // Not in its callees, where a size can become constant when they are inlined.
    if (any_of(private_variables(*kernel), has_variable_size)) {
      refuse(*kernel, "allocates private memory of a size that is not constant");
    }
  }
  const SmallVector<Function *> kernels = functions_at(Stage::Kernel, module);
  SmallVector<Function *> callers = subroutines_below(kernels);
  append_range(callers, kernels);
  for (Function *caller : callers) {
    policy.promote_around_calls(*caller);
  }
  const SmallVector<Function *> called = subroutines_below(kernels);
  for (Function *subroutine : functions_at(Stage::Subroutine, module)) {
    if (!is_contained(called, subroutine)) {
      clear_stage(*subroutine);
    }
  }
}

bool inline_all(Function &function, ArrayRef<CallInst *> calls, Compilation &compilation) {
  // Inlining splits the call's block. In reverse order, each split moves few instructions.
  for (CallInst *call : reverse(calls)) {
    inline_call(*call);
  }
  if (!calls.empty()) {
    optimize(function, Passes::Promote, compilation);
  }
  return !calls.empty();
}

void inline_call(CallBase &call) {
  InlineFunctionInfo info;
  const InlineResult result = InlineFunction(call, info, /*MergeAttributes=*/false, nullptr,
                                             /*InsertLifetime=*/false);
  if (!result.isSuccess()) {
    report_fatal_error(Twine("a call cannot be inlined: ") + result.getFailureReason());
  }
}

} // namespace cpudev::compiler
