#include "transforms/inline_calls.hpp"

#include "analysis/private_memory.hpp"
#include "common/failure.hpp"
#include "ir/facts.hpp"
#include "ir/intrinsics.hpp"
#include "ir/source_name.hpp"
#include "transforms/optimize.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Far above any real kernel: calls that double at each level reach it within seconds.
constexpr size_t most_instructions = 2'000'000;

bool has_variable_size(const AllocaInst *variable) {
  return !isa<ConstantInt>(variable->getArraySize());
}

[[noreturn]] void refuse(const Function &function, const Twine &reason) {
  fail_build("the function '", source_name(function), "' ", reason.str());
}

class Flattener {
public:
  explicit Flattener(Compilation &compilation) : compilation_(compilation) {}

  void flatten(Function &function) {
    if (finished_.contains(&function)) {
      return;
    }
    if (!started_.insert(&function).second) {
      refuse(function, "calls itself, and OpenCL C has no recursion");
    }
    function.removeFnAttr(Attribute::OptimizeNone);
    function.removeFnAttr(Attribute::NoInline);
    optimize(function, Passes::Promote, compilation_);

    SmallVector<CallBase *> calls;
    size_t size = function.getInstructionCount();
    for (Instruction &instruction : instructions(function)) {
      auto *call = dyn_cast<CallBase>(&instruction);
      Function *callee = call ? dyn_cast<Function>(call->getCalledOperand()) : nullptr;
      if (!callee || callee->isDeclaration()) {
        continue;
      }
      if (callee->getFunctionType() != call->getFunctionType()) {
        refuse(*callee, "is called with other types than it is defined with");
      }
      flatten(*callee);
      if (!fact::outlined.of(*callee)) {
        calls.push_back(call);
        size += callee->getInstructionCount();
      }
    }
    if (size > most_instructions) {
      refuse(function, "has over " + Twine(most_instructions) +
                           " instructions, with the functions that it calls");
    }
    // Inlining splits the call's block. In reverse order, each split moves few instructions.
    for (CallBase *call : reverse(calls)) {
      inline_call(*call);
    }
    if (!calls.empty()) {
      optimize(function, Passes::Promote, compilation_);
    }
    forget_restrict_at_barriers(function);
    if (fact::outlined.of(function)) {
      optimize(function, Passes::Item, compilation_);
    }
    finished_.insert(&function);
  }

private:
  static void forget_restrict_at_barriers(Function &function) {
    if (any_of(instructions(function), is_barrier)) {
      for (Argument &argument : function.args()) {
        argument.removeAttr(Attribute::NoAlias);
      }
    }
  }

  Compilation &compilation_;
  SmallPtrSet<Function *, 32> started_;
  SmallPtrSet<Function *, 32> finished_;
};

} // namespace

void inline_calls(Module &module, Compilation &compilation) {
  Flattener flattener(compilation);
  for (Function *kernel : functions_at(Stage::Kernel, module)) {
    flattener.flatten(*kernel);
    // Not in its callees, where a size can become constant when they are inlined.
    if (any_of(private_variables(*kernel), has_variable_size)) {
      refuse(*kernel, "allocates private memory of a size that is not constant");
    }
  }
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
