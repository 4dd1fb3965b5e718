#include "checks/check_barriers.hpp"

#include "checks/check_calls.hpp"
#include "checks/marks.hpp"
#include "ir/address_space.hpp"

#include <llvm/IR/InstIterator.h>

namespace cpudev::compiler {
using namespace llvm;

void check_barriers(Module &module, Compilation &compilation) {
  CheckCalls calls(module);
  Constant *message = nullptr;
  for (Function *function :
       functions_to_check(module, compilation, target::check_races | target::check_barriers)) {
    for (Instruction *barrier :
         to_vector(make_pointer_range(make_filter_range(instructions(*function), is_barrier)))) {
      Constant *site = calls.own_site(barrier->getDebugLoc(),
                                      is_programs_own(*barrier) ? 0U : CheckSite::is_collective);
      IRBuilder<> builder(barrier);
      Value *index = ask_item(builder, ItemIntrinsic::LocalLinearId);
      calls.call(builder, CheckService::Arrive, {site, index, barrier->getOperand(0)});
      builder.SetInsertPoint(barrier->getNextNode());
      Value *has_diverged = calls.call(builder, CheckService::Depart, {site, index});
      build_rarely(builder, builder.CreateIsNotNull(has_diverged), [&] {
        message = message ? message
                          : builder.CreateGlobalString("not all work-items reached a barrier", "",
                                                       space::constant_memory);
        builder.CreateCall(declare_intrinsic(module, ItemIntrinsic::Fail), message);
      });
    }
  }
}

} // namespace cpudev::compiler
