#include "codegen/prune.hpp"

#include "ir/facts.hpp"

#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>

namespace cpudev::compiler {
using namespace llvm;

void prune(Module &module, Compilation &compilation) {
  for (GlobalValue &value : llvm::concat<GlobalValue>(module.functions(), module.globals())) {
    if (!value.isDeclaration() && !value.hasAppendingLinkage()) {
      value.setLinkage(GlobalValue::InternalLinkage);
    }
  }
  const SmallVector<Function *> entries = functions_at(Stage::Entry, module);
  for (Function *entry : entries) {
    entry->setLinkage(GlobalValue::ExternalLinkage);
  }
  ModulePassManager manager;
  cantFail(
      compilation.pass_builder.parsePassPipeline(manager, "globaldce,deadargelim,function(dce)"));
  manager.run(module, compilation.module_analyses);
  for (Function *entry : entries) {
    entry->setLinkage(GlobalValue::InternalLinkage);
  }
}

} // namespace cpudev::compiler
