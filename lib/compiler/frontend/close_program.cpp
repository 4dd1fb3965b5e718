#include "frontend/close_program.hpp"

#include "frontend/clang_module.hpp"

#include <llvm/Transforms/IPO/GlobalDCE.h>

namespace cpudev::compiler {

void close_program(llvm::Module &module) {
  for (llvm::GlobalAlias &alias : module.aliases()) {
    alias.replaceAllUsesWith(alias.getAliasee());
  }
  for (llvm::GlobalValue &value : module.global_values()) {
    const auto *function = llvm::dyn_cast<llvm::Function>(&value);
    if (!value.isDeclaration() && !value.hasAppendingLinkage() &&
        (function == nullptr || !is_kernel(*function))) {
      value.setLinkage(llvm::GlobalValue::InternalLinkage);
    }
  }
  llvm::ModuleAnalysisManager analyses;
  llvm::GlobalDCEPass().run(module, analyses);
}

} // namespace cpudev::compiler
