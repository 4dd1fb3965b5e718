#include "frontend/name_intrinsics.hpp"

#include "ir/builtin.hpp"
#include "ir/intrinsics.hpp"

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

struct ItemFunction {
  StringLiteral overload;
  ItemIntrinsic intrinsic;
  /// For a fence that has no argument for it.
  std::optional<MemoryOrder> order = std::nullopt;
};

constexpr ItemFunction item_functions[] = {
    {"get_global_id(uint)", ItemIntrinsic::GlobalId},
    {"get_local_id(uint)", ItemIntrinsic::LocalId},
    {"get_group_id(uint)", ItemIntrinsic::GroupId},
    {"get_local_size(uint)", ItemIntrinsic::LocalSize},
    {"get_enqueued_local_size(uint)", ItemIntrinsic::WholeLocalSize},
    {"get_global_size(uint)", ItemIntrinsic::GlobalSize},
    {"get_global_offset(uint)", ItemIntrinsic::GlobalOffset},
    {"get_num_groups(uint)", ItemIntrinsic::GroupCount},
    {"get_global_linear_id()", ItemIntrinsic::GlobalLinearId},
    {"get_local_linear_id()", ItemIntrinsic::LocalLinearId},
    {"get_work_dim()", ItemIntrinsic::Rank},
    {"barrier(uint)", ItemIntrinsic::Barrier},
    {"work_group_barrier(uint)", ItemIntrinsic::Barrier},
    {"work_group_barrier(uint, memory_scope)", ItemIntrinsic::Barrier},
    // OpenCL 1.2 has it commit earlier stores before later loads, which no weaker fence does.
    {"mem_fence(uint)", ItemIntrinsic::Fence, MemoryOrder::SequentiallyConsistent},
    {"read_mem_fence(uint)", ItemIntrinsic::Fence, MemoryOrder::AcquireRelease},
    {"write_mem_fence(uint)", ItemIntrinsic::Fence, MemoryOrder::AcquireRelease},
    {"atomic_work_item_fence(uint, memory_order, memory_scope)", ItemIntrinsic::Fence},
};

void call_intrinsic_instead(CallInst &call, Function *intrinsic, const ItemFunction &row) {
  IRBuilder<> builder(&call);
  SmallVector<Value *> arguments(call.args());
  if (row.order) {
    arguments.push_back(builder.getInt32(to_underlying(*row.order)));
  }
  // A scope may follow. A narrow one is served like the widest.
  arguments.truncate(intrinsic->arg_size());
  call.replaceAllUsesWith(builder.CreateCall(intrinsic, arguments));
  call.eraseFromParent();
}

} // namespace

void name_intrinsics(Module &module) {
  for (const ItemFunction &row : item_functions) {
    Function *function = module.getFunction((builtin_prefix + row.overload).str());
    if (!function) {
      continue;
    }
    Function *intrinsic = declare_intrinsic(module, row.intrinsic);
    if (function->getReturnType() == intrinsic->getReturnType()) {
      // check-program has left no user that is not a call.
      for (User *user : make_early_inc_range(function->users())) {
        call_intrinsic_instead(*cast<CallInst>(user), intrinsic, row);
      }
      function->eraseFromParent();
    }
  }
}

} // namespace cpudev::compiler
