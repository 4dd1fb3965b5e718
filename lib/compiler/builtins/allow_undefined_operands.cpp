#include "builtins/allow_undefined_operands.hpp"

#include "ir/builtin.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstrTypes.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

bool is_collective_builtin(const Function &function) {
  StringRef name = function.getName();
  return name.consume_front(builtin_prefix) &&
         (name.starts_with("sub_group_") || name.starts_with("intel_sub_group_") ||
          name.starts_with("work_group_"));
}

template <class FunctionOrCall> void drop_noundef(FunctionOrCall &holder) {
  for (unsigned index = 0; index < holder.arg_size(); ++index) {
    holder.removeParamAttr(index, Attribute::NoUndef);
  }
  holder.removeRetAttr(Attribute::NoUndef);
}

} // namespace

void allow_undefined_operands(Module &module) {
  if (none_of(module, is_collective_builtin)) {
    return;
  }
  for (Function &function : module) {
    if (!function.isIntrinsic()) {
      drop_noundef(function);
    }
    for (Instruction &instruction : instructions(function)) {
      if (auto *call = dyn_cast<CallBase>(&instruction)) {
        drop_noundef(*call);
      }
    }
  }
}

} // namespace cpudev::compiler
