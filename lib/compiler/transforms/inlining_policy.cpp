#include "transforms/inlining_policy.hpp"

#include "analysis/memory_order.hpp"
#include "ir/address_space.hpp"
#include "ir/intrinsics.hpp"
#include "ir/subroutine.hpp"
#include "transforms/optimize.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// No longer than the code of a call.
constexpr double tiny_size = 16;
/// A call costs some tens of instructions, as no vector register survives it.
constexpr double least_size_to_keep = 150;
constexpr double least_growth_to_keep = 1000;
constexpr double most_kernel_growth = 3000;
constexpr double most_size_inlined_in_loops = 8000;

bool names_local_variable(const Value *value) {
  if (const auto *global = dyn_cast<GlobalValue>(value)) {
    return global->getAddressSpace() == space::local_memory;
  }
  return isa<ConstantExpr, ConstantAggregate>(value) &&
         any_of(cast<Constant>(value)->operand_values(), names_local_variable);
}

bool belongs_in_kernel(const Instruction &instruction) {
  if (const auto *variable = dyn_cast<AllocaInst>(&instruction)) {
    return !variable->isStaticAlloca();
  }
  const auto *call = dyn_cast<CallBase>(&instruction);
  return (call && call->isInlineAsm()) || is_barrier(instruction) ||
         called_intrinsic(instruction) == ItemIntrinsic::Fence || instruction.isAtomic() ||
         is_cross_item_access(instruction) ||
         any_of(instruction.operand_values(), names_local_variable);
}

bool can_be_subroutine(const Function &function) {
  return !is_at(Stage::Kernel, function) && !fact::outlined.of(function) && !function.isVarArg() &&
         !function.hasAddressTaken() && none_of(instructions(function), belongs_in_kernel);
}

double unrolled_size(Function &function, Compilation &compilation) {
  if (!has_loops(function)) {
    return function.getInstructionCount();
  }
  ValueToValueMapTy copies;
  Function *copy = CloneFunction(&function, copies);
  optimize(*copy, Passes::Measure, compilation);
  const unsigned size = copy->getInstructionCount();
  copy->eraseFromParent();
  return size;
}

} // namespace

bool InliningPolicy::keeps(Function &function, bool says_noinline) {
  const unsigned further_calls = function.getNumUses() - 1;
  if ((further_calls == 0 && !says_noinline) || function.hasFnAttribute(Attribute::AlwaysInline) ||
      !can_be_subroutine(function)) {
    return false;
  }
  const bool must_stay = says_noinline && function.getInstructionCount() > tiny_size;
  const double size = must_stay ? 0 : unrolled_size(function, compilation_);
  if (!must_stay && (size < least_size_to_keep || size * further_calls < least_growth_to_keep)) {
    return false;
  }
  const Sizes sizes{size, size + inlined_size(optional_calls(function)), must_stay};
  subroutines_[&function] = sizes;
  return true;
}

SmallVector<CallInst *> InliningPolicy::affordable_calls(Function &kernel) const {
  SmallVector<CallInst *> calls = optional_calls(kernel);
  if (calls.empty()) {
    return calls;
  }
  DenseMap<const Function *, unsigned> call_counts;
  double growth = inlined_size(calls);
  for (SmallVector<CallInst *> pending = calls; !pending.empty();) {
    Function *callee = pending.pop_back_val()->getCalledFunction();
    if (++call_counts[callee] == 1) {
      growth -= subroutines_.at(callee).own;
      append_range(pending, optional_calls(*callee));
    }
  }
  if (growth <= most_kernel_growth) {
    return calls;
  }
  const auto only_calls = to_vector_of<CallInst *>(make_filter_range(
      calls, [&](const CallInst *call) { return call_counts[call->getCalledFunction()] == 1; }));
  if (!only_calls.empty()) {
    return only_calls;
  }
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  // A loop that is yet to be unrolled would multiply the size.
  erase_if(calls, [&](const CallInst *call) {
    const Loop *loop = loops.getLoopFor(call->getParent());
    return !loop || findOptionMDForLoop(loop, "llvm.loop.unroll.enable");
  });
  return inlined_size(calls) <= most_size_inlined_in_loops ? calls : SmallVector<CallInst *>{};
}

double InliningPolicy::inlined_size(ArrayRef<CallInst *> calls) const {
  double size = 0;
  for (const CallInst *call : calls) {
    size += subroutines_.at(call->getCalledFunction()).inlined;
  }
  return size;
}

SmallVector<CallInst *> InliningPolicy::optional_calls(Function &function) const {
  SmallVector<CallInst *> calls = subroutine_calls(function);
  erase_if(calls, [this](const CallInst *call) {
    return subroutines_.at(call->getCalledFunction()).must_stay;
  });
  return calls;
}

} // namespace cpudev::compiler
