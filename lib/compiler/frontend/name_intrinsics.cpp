#include "frontend/name_intrinsics.hpp"

#include "ir/intrinsics.hpp"

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

struct ItemFunction {
  StringLiteral symbol;
  ItemIntrinsic intrinsic;
  /// For a fence that has no argument for it.
  std::optional<MemoryOrder> order = std::nullopt;
};

constexpr ItemFunction item_functions[] = {
    {"_Z13get_global_idj", ItemIntrinsic::GlobalId},
    {"_Z12get_local_idj", ItemIntrinsic::LocalId},
    {"_Z12get_group_idj", ItemIntrinsic::GroupId},
    {"_Z14get_local_sizej", ItemIntrinsic::LocalSize},
    {"_Z23get_enqueued_local_sizej", ItemIntrinsic::WholeLocalSize},
    {"_Z15get_global_sizej", ItemIntrinsic::GlobalSize},
    {"_Z17get_global_offsetj", ItemIntrinsic::GlobalOffset},
    {"_Z14get_num_groupsj", ItemIntrinsic::GroupCount},
    {"_Z20get_global_linear_idv", ItemIntrinsic::GlobalLinearId},
    {"_Z19get_local_linear_idv", ItemIntrinsic::LocalLinearId},
    {"_Z12get_work_dimv", ItemIntrinsic::Rank},
    {"_Z7barrierj", ItemIntrinsic::Barrier},
    {"_Z18work_group_barrierj", ItemIntrinsic::Barrier},
    {"_Z18work_group_barrierj12memory_scope", ItemIntrinsic::Barrier},
    // OpenCL 1.2 has it commit earlier stores before later loads, which no weaker fence does.
    {"_Z9mem_fencej", ItemIntrinsic::Fence, MemoryOrder::SequentiallyConsistent},
    {"_Z14read_mem_fencej", ItemIntrinsic::Fence, MemoryOrder::AcquireRelease},
    {"_Z15write_mem_fencej", ItemIntrinsic::Fence, MemoryOrder::AcquireRelease},
    {"_Z22atomic_work_item_fencej12memory_order12memory_scope", ItemIntrinsic::Fence},
};

void call_intrinsic_instead(CallInst &call, const ItemFunction &row) {
  IRBuilder<> builder(&call);
  Function *intrinsic = declare_intrinsic(*call.getModule(), row.intrinsic);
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
    Function *function = module.getFunction(row.symbol);
    if (function && function->isDeclaration()) {
      for (User *user : make_early_inc_range(function->users())) {
        call_intrinsic_instead(*cast<CallInst>(user), row);
      }
      function->eraseFromParent();
    }
  }
}

} // namespace cpudev::compiler
