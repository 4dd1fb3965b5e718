#include "frontend/close_program.hpp"

#include "frontend/clang_module.hpp"
#include "frontend/program_variables.hpp"
#include "target/kernel_format.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include <map>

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

void gather_constructors(llvm::Module &module) {
  llvm::GlobalVariable *list = module.getNamedGlobal("llvm.global_ctors");
  if (list == nullptr) {
    return;
  }
  std::multimap<std::uint64_t, llvm::Value *> by_priority;
  for (llvm::Value *value : list->getInitializer()->operand_values()) {
    const auto &entry = *llvm::cast<llvm::Constant>(value);
    by_priority.emplace(entry.getAggregateElement(0U)->getUniqueInteger().getZExtValue(),
                        entry.getAggregateElement(1));
  }
  llvm::IRBuilder<> builder(module.getContext());
  auto *type = llvm::FunctionType::get(builder.getVoidTy(), false);
  auto *kernel = llvm::Function::Create(type, llvm::Function::ExternalLinkage,
                                        target::initializer_kernel, module);
  kernel->setCallingConv(llvm::CallingConv::SPIR_KERNEL);
  builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", kernel));
  for (llvm::Value *constructor : llvm::make_second_range(by_priority)) {
    builder.CreateCall(type, constructor)->setCallingConv(llvm::CallingConv::SPIR_FUNC);
  }
  builder.CreateRetVoid();
  list->eraseFromParent();
}

} // namespace

void close_program(llvm::Module &module) {
  for (llvm::GlobalAlias &alias : module.aliases()) {
    alias.replaceAllUsesWith(alias.getAliasee());
  }
  release_retained_functions(module);
  gather_constructors(module);
  for (llvm::GlobalValue &value : module.global_values()) {
    const auto *function = llvm::dyn_cast<llvm::Function>(&value);
    if (!value.isDeclaration() && !value.hasAppendingLinkage() &&
        (function == nullptr || !is_kernel(*function))) {
      value.setLinkage(llvm::GlobalValue::InternalLinkage);
    }
  }
  for (llvm::GlobalVariable *variable : program_variables(module)) {
    variable->setLinkage(llvm::GlobalValue::ExternalLinkage);
  }
  // The linker would keep one part's copy of a C++ inline function, which no other part can see.
  for (llvm::GlobalObject &object : module.global_objects()) {
    object.setComdat(nullptr);
  }
  llvm::ModuleAnalysisManager analyses;
  llvm::GlobalDCEPass().run(module, analyses);
}

} // namespace cpudev::compiler
