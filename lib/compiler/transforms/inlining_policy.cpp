#include "transforms/inlining_policy.hpp"

#include "analysis/memory_order.hpp"
#include "ir/address_space.hpp"
#include "ir/debug_marks.hpp"
#include "ir/intrinsics.hpp"
#include "ir/scratch_function.hpp"
#include "ir/subroutine.hpp"
#include "transforms/inline_calls.hpp"
#include "transforms/optimize.hpp"
#include "transforms/pass_copies.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// No longer than the code of a call.
constexpr double tiny_size = 16;
/// A call costs some tens of instructions, as no vector register survives it.
constexpr double least_size_to_keep = 150;
constexpr double least_growth_to_keep = 1000;
/// Checks cannot follow a pointer or an undefined value into a subroutine.
constexpr double least_growth_to_keep_if_checked = 20'000;
/// A call that communicates keeps its kernel scalar, so only nesting of this degree justifies one.
constexpr double least_paths_for_each_call = 8;
constexpr double least_growth_to_communicate = 8000;
/// A subroutine that took in several longer functions would be too long to vectorize.
constexpr size_t most_blocks_to_inline = 1000;
constexpr double most_kernel_growth = 3000;
constexpr double most_size_inlined_in_loops = 16'000;
constexpr double largest_trial = 200'000;
constexpr double most_growth_in_trial = 1.5;
/// Copying a word in and out then adds at most a few percent to a call.
constexpr double copied_bytes_per_instruction = 0.25;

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
  return (call && call->isInlineAsm()) || is_only_for_kernels(instruction) ||
         any_of(instruction.operand_values(), names_local_variable);
}

bool may_communicate(const Instruction &instruction) {
  return called_intrinsic(instruction) == ItemIntrinsic::Fence || instruction.isAtomic() ||
         is_cross_item_access(instruction);
}

bool can_be_subroutine(const Function &function) {
  return !is_at(Stage::Kernel, function) && !fact::outlined.of(function) && !function.isVarArg() &&
         !function.hasAddressTaken() && none_of(instructions(function), belongs_in_kernel);
}

/// Whether over half of the instructions are in blocks that a call need not run.
bool is_mostly_conditional(Function &function) {
  const PostDominatorTree post_dominators(function);
  size_t certain = 0;
  for (const DomTreeNode *node = post_dominators[&function.getEntryBlock()]; node->getBlock();
       node = node->getIDom()) {
    certain += node->getBlock()->size();
  }
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  // The test before a loop seldom folds away.
  for (const Loop *loop : loops.getLoopsInPreorder()) {
    if (!post_dominators.dominates(loop->getHeader(), &function.getEntryBlock())) {
      certain += loop->getHeader()->size();
    }
  }
  return 2 * certain < function.getInstructionCount();
}

} // namespace

double InliningPolicy::call_paths(const Function &function) {
  // Recursion, which fails the build later, finds the zero.
  if (const auto [known, is_new] = call_paths_.try_emplace(&function, 0); !is_new) {
    return known->second;
  }
  double paths = 0;
  for (const User *user : function.users()) {
    if (const auto *call = dyn_cast<CallInst>(user)) {
      paths += call_paths(*call->getFunction());
    }
  }
  return call_paths_[&function] = paths;
}

bool InliningPolicy::multiplies_with_nesting(const Function &function) {
  const double size = function.getInstructionCount();
  const double paths = call_paths(function);
  // Each copy of a recursion has frames of its own, however short its code is.
  if (fact::keeps_frames.of(function)) {
    return paths >= least_paths_for_each_call;
  }
  return size >= least_size_to_keep && size * paths >= least_growth_to_communicate &&
         paths >= least_paths_for_each_call * function.getNumUses();
}

bool InliningPolicy::keeps(Function &function, bool says_noinline) {
  const unsigned further_calls = function.getNumUses() - 1;
  const bool is_huge = function.size() > most_blocks_to_inline;
  const bool is_debuggable = fact::debuggable.of(function);
  if ((further_calls == 0 && !says_noinline && !is_huge && !is_debuggable) ||
      function.hasFnAttribute(Attribute::AlwaysInline) || !can_be_subroutine(function)) {
    return false;
  }
  if (compilation_.options.checks != 0 &&
      function.getInstructionCount() * call_paths(function) < least_growth_to_keep_if_checked) {
    return false;
  }
  const bool communicates = any_of(instructions(function), may_communicate);
  if (communicates && !multiplies_with_nesting(function)) {
    return false;
  }
  fact::communicates.set(function, communicates);
  ScratchFunction unrolled;
  if (has_loops(function)) {
    unrolled = scratch_copy(function);
    optimize(*unrolled, Passes::Measure, compilation_);
  }
  Function &body = unrolled ? *unrolled : function;
  const double size = body.getInstructionCount();
  const bool must_stay = communicates || is_debuggable || (says_noinline && size > tiny_size);
  if (!must_stay && !is_huge &&
      (size < least_size_to_keep || size * further_calls < least_growth_to_keep)) {
    return false;
  }
  const SmallVector<CallInst *> branching = branching_calls(body);
  const Sizes sizes{.own = size,
                    .inlined = size + total(&Sizes::inlined, optional_calls(body)),
                    .unfolded = size + total(&Sizes::unfolded, branching),
                    .branches = !branching.empty() || is_mostly_conditional(body),
                    .must_stay = must_stay};
  subroutines_[&function] = sizes;
  ranges_.add(function, body);
  return true;
}

void InliningPolicy::promote_around_calls(Function &function) const {
  const auto most_bytes = [this](const Function &callee) {
    return copied_bytes_per_instruction * subroutines_.at(&callee).inlined;
  };
  if (pass_copies(function, ranges_, most_bytes)) {
    optimize(function, Passes::Promote, compilation_);
  }
}

bool InliningPolicy::branches_fold_away(Function &kernel) const {
  if (total(&Sizes::unfolded, branching_calls(kernel)) > largest_trial) {
    return false;
  }
  double size_with_calls = kernel.getInstructionCount();
  for (const Function *subroutine : subroutines_below({&kernel})) {
    const Sizes &sizes = subroutines_.at(subroutine);
    size_with_calls += sizes.branches ? sizes.own : 0;
  }
  const ScratchFunction trial = scratch_copy(kernel);
  while (inline_all(*trial, branching_calls(*trial), compilation_)) {
  }
  promote_around_calls(*trial);
  optimize(*trial, Passes::Item, compilation_);
  return trial->getInstructionCount() <= most_growth_in_trial * size_with_calls;
}

SmallVector<CallInst *> InliningPolicy::affordable_calls(Function &kernel) {
  SmallVector<CallInst *> calls = optional_calls(kernel);
  if (calls.empty()) {
    return calls;
  }
  DenseMap<const Function *, unsigned> call_counts;
  double growth = total(&Sizes::inlined, calls);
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
  auto only_calls = to_vector_of<CallInst *>(make_filter_range(
      calls, [&](const CallInst *call) { return call_counts[call->getCalledFunction()] == 1; }));
  if (!only_calls.empty()) {
    return only_calls;
  }
  if (SmallVector<CallInst *> branching = branching_calls(kernel); !branching.empty()) {
    if (!trials_.contains(&kernel)) {
      trials_[&kernel] = branches_fold_away(kernel);
    }
    if (trials_[&kernel]) {
      return branching;
    }
  }
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  // A loop that is yet to be unrolled would multiply the size.
  erase_if(calls, [&](const CallInst *call) {
    const Loop *loop = loops.getLoopFor(call->getParent());
    return !loop || findOptionMDForLoop(loop, "llvm.loop.unroll.enable");
  });
  return total(&Sizes::inlined, calls) <= most_size_inlined_in_loops ? calls
                                                                     : SmallVector<CallInst *>{};
}

double InliningPolicy::total(double Sizes::*size, ArrayRef<CallInst *> calls) const {
  double sum = 0;
  for (const CallInst *call : calls) {
    sum += subroutines_.at(call->getCalledFunction()).*size;
  }
  return sum;
}

SmallVector<CallInst *> InliningPolicy::branching_calls(Function &function) const {
  SmallVector<CallInst *> calls = optional_calls(function);
  erase_if(calls, [this](const CallInst *call) {
    return !subroutines_.at(call->getCalledFunction()).branches;
  });
  return calls;
}

SmallVector<CallInst *> InliningPolicy::optional_calls(Function &function) const {
  SmallVector<CallInst *> calls = subroutine_calls(function);
  erase_if(calls, [this](const CallInst *call) {
    return subroutines_.at(call->getCalledFunction()).must_stay;
  });
  return calls;
}

} // namespace cpudev::compiler
