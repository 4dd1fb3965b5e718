#include "analysis/kernel_summary.hpp"

#include "analysis/local_layout.hpp"
#include "analysis/private_memory.hpp"
#include "ir/address_space.hpp"
#include "ir/facts.hpp"
#include "ir/intrinsics.hpp"
#include "ir/sub_group.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>

#include <map>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr ItemIntrinsic intrinsics_of_groups[]{
    ItemIntrinsic::LocalId,        ItemIntrinsic::GroupId,    ItemIntrinsic::LocalSize,
    ItemIntrinsic::WholeLocalSize, ItemIntrinsic::GroupCount, ItemIntrinsic::LocalLinearId,
    ItemIntrinsic::ItemIndex,      ItemIntrinsic::Barrier};

/// transforms/inlining_policy.hpp inlines about this much for a call that it could keep.
constexpr uint64_t most_inlined_by_choice = 1000;

/// That of a double16. A scalar, vector or argument up to this size seldom stays in memory.
constexpr uint64_t largest_register_bytes = 128;

class Summarizer {
public:
  explicit Summarizer(const Module &module) {
    for (const GlobalVariable &variable : module.globals()) {
      positions_.try_emplace(&variable, positions_.size());
    }
  }

  KernelSummary of_kernel(const Function &kernel) {
    KernelSummary sum = of(kernel).summary;
    sum.sees_groups |= any_of(kernel.args(), is_local_pointer);
    SetVector<const GlobalObject *> reached;
    reached.insert(&kernel);
    std::map<unsigned, const GlobalVariable *> locals;
    for (size_t next = 0; next < reached.size(); ++next) {
      if (const auto *function = dyn_cast<Function>(reached[next])) {
        const FunctionSummary &each = of(*function);
        reached.insert(each.uses.begin(), each.uses.end());
        sum.instructions += each.own_instructions;
      } else {
        locals[positions_.at(reached[next])] = cast<GlobalVariable>(reached[next]);
      }
    }
    LocalLayout layout;
    for (const GlobalVariable *variable : make_second_range(locals)) {
      layout.add(*variable);
    }
    sum.local_bytes = layout.size;
    sum.sees_groups |= !locals.empty();
    return sum;
  }

private:
  struct FunctionSummary {
    KernelSummary summary;
    uint64_t own_instructions = 0;
    uint64_t deepest_callee_bytes = 0;
    /// It may have, or call, something that keeps it from being a subroutine.
    bool may_need_inlining = false;
    /// Its callees and its local variables.
    SetVector<const GlobalObject *> uses;
  };

  static void find_local_variables(const User &user, FunctionSummary &found) {
    for (const Value *operand : user.operands()) {
      if (const auto *variable = dyn_cast<GlobalVariable>(operand)) {
        if (is_local_pointer(*variable)) {
          found.uses.insert(variable);
          found.may_need_inlining = true;
        }
      } else if (isa<ConstantExpr, ConstantAggregate>(operand)) {
        find_local_variables(*cast<User>(operand), found);
      }
    }
  }

  static void add_variable(const AllocaInst &variable, KernelSummary &sum) {
    sum.has_unchecked_code |= !isa<ConstantInt>(variable.getArraySize());
    if (variable.isArrayAllocation() || variable.getAllocatedType()->isAggregateType() ||
        private_stride(variable) > largest_register_bytes) {
      sum.private_bytes = SaturatingAdd(sum.private_bytes, private_stride(variable));
      sum.stack_bytes = SaturatingAdd(sum.stack_bytes, private_stride(variable));
    }
  }

  /// A function that writes to a struct that it takes by value needs a copy.
  static void add_parameter(const Argument &parameter, KernelSummary &sum) {
    const uint64_t bytes =
        parameter.getPassPointeeByValueCopySize(parameter.getParent()->getDataLayout());
    if (bytes > largest_register_bytes) {
      sum.private_bytes = SaturatingAdd(sum.private_bytes, bytes);
    }
  }

  void add_call(const CallBase &call, FunctionSummary &found) {
    // Only a built-in calls through a pointer, and only to reach the runtime's services.
    if (call.isIndirectCall()) {
      return;
    }
    KernelSummary &sum = found.summary;
    const Function *callee = call.getCalledFunction();
    found.may_need_inlining |=
        is_only_for_kernels(call) || called_intrinsic(call) == ItemIntrinsic::Fence;
    if (const std::optional<ItemIntrinsic> intrinsic = called_intrinsic(call)) {
      sum.sees_groups |= is_contained(intrinsics_of_groups, *intrinsic);
      sum.has_barrier |= *intrinsic == ItemIntrinsic::Barrier;
    } else if (is_sub_group_operation(call)) {
      sum.sees_groups = true;
    } else if (callee == nullptr || callee->hasFnAttribute("dontcall-error") ||
               callee->hasFnAttribute("dontcall-warn")) {
      sum.has_unchecked_code = true;
    } else if (!callee->isDeclaration()) {
      const FunctionSummary &called = of(*callee);
      const KernelSummary &inner = called.summary;
      found.uses.insert(callee);
      found.may_need_inlining |= called.may_need_inlining;
      found.deepest_callee_bytes = std::max(found.deepest_callee_bytes, inner.stack_bytes);
      const bool is_inlined =
          called.may_need_inlining || callee->hasFnAttribute(Attribute::AlwaysInline);
      sum.inlined_instructions = SaturatingAdd(
          sum.inlined_instructions,
          std::min(inner.inlined_instructions, is_inlined ? UINT64_MAX : most_inlined_by_choice));
      sum.private_bytes = SaturatingAdd(sum.private_bytes, inner.private_bytes);
      sum.sees_groups |= inner.sees_groups;
      sum.has_barrier |= inner.has_barrier;
      sum.has_unchecked_code |= inner.has_unchecked_code;
    }
  }

  const FunctionSummary &of(const Function &function) {
    const auto [place, is_new] = functions_.try_emplace(&function);
    FunctionSummary &found = place->second;
    if (!is_new) {
      return found;
    }
    found.may_need_inlining = is_at(Stage::Kernel, function);
    found.summary.inlined_instructions = found.own_instructions = function.getInstructionCount();
    for (const Argument &parameter : function.args()) {
      add_parameter(parameter, found.summary);
    }
    for (const Instruction &instruction : instructions(function)) {
      find_local_variables(instruction, found);
      found.may_need_inlining |= instruction.isAtomic() || instruction.isVolatile();
      if (const auto *variable = dyn_cast<AllocaInst>(&instruction)) {
        add_variable(*variable, found.summary);
      } else if (const auto *call = dyn_cast<CallBase>(&instruction)) {
        add_call(*call, found);
      }
    }
    found.summary.stack_bytes =
        SaturatingAdd(found.summary.stack_bytes, found.deepest_callee_bytes);
    return found;
  }

  /// Of the module's variables.
  DenseMap<const GlobalObject *, unsigned> positions_;
  /// Its elements stay in place while others are added.
  std::map<const Function *, FunctionSummary> functions_;
};

} // namespace

std::vector<KernelSummary> summarize_kernels(ArrayRef<const Function *> kernels) {
  if (kernels.empty()) {
    return {};
  }
  Summarizer summarizer(*kernels.front()->getParent());
  std::vector<KernelSummary> summaries;
  summaries.reserve(kernels.size());
  for (const Function *kernel : kernels) {
    summaries.push_back(summarizer.of_kernel(*kernel));
  }
  return summaries;
}

} // namespace cpudev::compiler
