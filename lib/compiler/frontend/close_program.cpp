#include "frontend/close_program.hpp"

#include "frontend/clang_module.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace cpudev::compiler {
namespace {

bool has_assembly(const llvm::Module &module) {
  const auto is_assembly = [](const llvm::Instruction &instruction) {
    const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    return call != nullptr && call->isInlineAsm();
  };
  return !module.getModuleInlineAsm().empty() ||
         llvm::any_of(module, [&](const llvm::Function &function) {
           return llvm::any_of(llvm::instructions(function), is_assembly);
         });
}

/// The attributes `annotate` and `used` would retain a function after it has been inlined. That
/// copy has no work-item, so it could not ask for an id or call printf.
void release_retained_functions(llvm::Module &module) {
  if (llvm::GlobalVariable *annotations = module.getNamedGlobal("llvm.global.annotations")) {
    annotations->eraseFromParent();
  }
  if (!has_assembly(module)) {
    llvm::removeFromUsedLists(module, llvm::IsaPred<llvm::Function>);
  }
}

} // namespace

void close_program(llvm::Module &module) {
  for (llvm::GlobalAlias &alias : module.aliases()) {
    alias.replaceAllUsesWith(alias.getAliasee());
  }
  release_retained_functions(module);
  for (llvm::GlobalValue &value : module.global_values()) {
    const auto *function = llvm::dyn_cast<llvm::Function>(&value);
    if (!value.isDeclaration() && !value.hasAppendingLinkage() &&
        (function == nullptr || !is_kernel(*function))) {
      value.setLinkage(llvm::GlobalValue::InternalLinkage);
    }
  }
  // The linker would keep one part's copy of a C++ inline function, which no other part can see.
  for (llvm::GlobalObject &object : module.global_objects()) {
    object.setComdat(nullptr);
  }
  llvm::ModuleAnalysisManager analyses;
  llvm::GlobalDCEPass().run(module, analyses);
}

} // namespace cpudev::compiler
