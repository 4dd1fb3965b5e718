#include "transforms/inline_calls.hpp"

#include "pass_runner.hpp"
#include "transforms/division.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Far above any real kernel: calls that double at each level reach it within seconds.
constexpr size_t most_instructions = 2'000'000;

class Flattener {
public:
  explicit Flattener(Optimizer &optimizer) : optimizer_(optimizer) {}

  Error flatten(Function &function) {
    if (finished_.contains(&function)) {
      return Error::success();
    }
    if (!started_.insert(&function).second) {
      return failure(function, "calls itself, and OpenCL C has no recursion");
    }
    function.removeFnAttr(Attribute::OptimizeNone);
    function.removeFnAttr(Attribute::NoInline);
    // Before any pass concludes from a division that its divisor is not zero.
    guard_zero_divisors(function);
    optimizer_.run(function, Pipeline::Promote);

    SmallVector<CallBase *> calls;
    size_t size = function.getInstructionCount();
    for (Instruction &instruction : instructions(function)) {
      auto *call = dyn_cast<CallBase>(&instruction);
      Function *callee = call ? dyn_cast<Function>(call->getCalledOperand()) : nullptr;
      if (!callee || callee->isDeclaration()) {
        continue;
      }
      if (callee->getFunctionType() != call->getFunctionType()) {
        return failure(*callee, "is called with other types than it is defined with");
      }
      if (Error error = flatten(*callee)) {
        return error;
      }
      if (!callee->hasFnAttribute("cpudev-outlined")) {
        calls.push_back(call);
        size += callee->getInstructionCount();
      }
    }
    if (size > most_instructions) {
      return failure(function, "has over " + Twine(most_instructions) +
                                   " instructions, with the functions that it calls");
    }
    // From the last, so that splitting a block at a call never moves much.
    for (CallBase *call : reverse(calls)) {
      inline_call(*call);
    }
    if (!calls.empty()) {
      optimizer_.run(function, Pipeline::Promote);
    }
    forget_restrict_at_barriers(function);
    if (function.hasFnAttribute("cpudev-outlined")) {
      optimizer_.run(function, Pipeline::Item);
    }
    verify_after("inlining", function);
    finished_.insert(&function);
    return Error::success();
  }

private:
  static Error failure(const Function &function, const Twine &reason) {
    return createStringError("the function '" + demangle(function.getName()) + "' " + reason);
  }

  /// At a barrier other work-items write through the same pointer, which LLVM would rule out.
  static void forget_restrict_at_barriers(Function &function) {
    if (any_of(instructions(function), is_barrier)) {
      for (Argument &argument : function.args()) {
        argument.removeAttr(Attribute::NoAlias);
      }
    }
  }

  Optimizer &optimizer_;
  SmallPtrSet<Function *, 32> started_;
  SmallPtrSet<Function *, 32> finished_;
};

} // namespace

Error flatten_calls(ArrayRef<Function *> kernels, Optimizer &optimizer) {
  Flattener flattener(optimizer);
  for (Function *kernel : kernels) {
    if (Error error = flattener.flatten(*kernel)) {
      return error;
    }
  }
  return Error::success();
}

void inline_call(CallBase &call) {
  InlineFunctionInfo info;
  const InlineResult result = InlineFunction(call, info, /*MergeAttributes=*/false, nullptr,
                                             /*InsertLifetime=*/false);
  if (!result.isSuccess()) {
    report_fatal_error(Twine("a call cannot be inlined: ") + result.getFailureReason());
  }
}

bool is_barrier(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee && callee->isDeclaration() &&
         (callee->getName() == "_Z7barrierj" ||
          callee->getName().starts_with("_Z18work_group_barrierj"));
}

} // namespace cpudev::compiler
