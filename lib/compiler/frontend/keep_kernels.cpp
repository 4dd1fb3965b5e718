#include "frontend/keep_kernels.hpp"

#include "common/failure.hpp"
#include "frontend/clang_module.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>

namespace cpudev::compiler {
namespace {

using ReachedConstants = llvm::SetVector<llvm::Constant *>;

void add_constant_operands(llvm::User &user, ReachedConstants &reached) {
  for (llvm::Value *operand : user.operands()) {
    if (auto *constant = llvm::dyn_cast_or_null<llvm::Constant>(operand);
        constant != nullptr && !llvm::isa<llvm::ConstantData>(constant)) {
      reached.insert(constant);
    }
  }
}

/// Reads the functions that `reached` leads to, and adds them to it.
void read_reached_functions(ReachedConstants &reached) {
  for (std::size_t next = 0; next < reached.size(); ++next) {
    add_constant_operands(*reached[next], reached);
    if (auto *function = llvm::dyn_cast<llvm::Function>(reached[next])) {
      or_fail(function->materialize());
      for (llvm::Instruction &instruction : llvm::instructions(*function)) {
        add_constant_operands(instruction, reached);
      }
    }
  }
}

} // namespace

void keep_kernels(llvm::Module &module, llvm::ArrayRef<std::string> names) {
  ReachedConstants reached;
  for (const std::string &name : names) {
    llvm::Function *kernel = module.getFunction(name);
    if (kernel == nullptr || !is_kernel(*kernel)) {
      fail_build("the program has no kernel '", name, '\'');
    }
    reached.insert(kernel);
  }
  for (llvm::Function &function : module) {
    if (is_kernel(function) && !reached.contains(&function)) {
      function.setCallingConv(llvm::CallingConv::SPIR_FUNC);
    }
  }
  for (llvm::GlobalValue &value : module.global_values()) {
    if (value.hasAppendingLinkage() || llvm::isa<llvm::GlobalAlias>(value)) {
      reached.insert(&value);
    }
  }
  read_reached_functions(reached);
  for (llvm::Function &function : module) {
    if (function.isMaterializable()) {
      function.deleteBody();
    }
  }
  or_fail(module.materializeAll());
}

} // namespace cpudev::compiler
