#include "codegen/variant_list.hpp"

#include "codegen/machine_code.hpp"

#include <llvm/IR/Constants.h>

namespace cpudev::compiler {

std::string variant_list(const std::string &symbol, std::span<const std::string> tables,
                         const Machine &machine) {
  llvm::LLVMContext context;
  llvm::Module module("variants", context);
  module.setTargetTriple(machine.llvm().getTargetTriple().str());
  module.setDataLayout(machine.llvm().createDataLayout());
  auto *pointer = llvm::PointerType::getUnqual(context);
  std::vector<llvm::Constant *> entries;
  for (const std::string &table : tables) {
    entries.push_back(module.getOrInsertGlobal(table, pointer));
  }
  entries.push_back(llvm::ConstantPointerNull::get(pointer));
  auto *type = llvm::ArrayType::get(pointer, entries.size());
  auto *list = llvm::cast<llvm::GlobalVariable>(module.getOrInsertGlobal(symbol, type));
  list->setInitializer(llvm::ConstantArray::get(type, entries));
  list->setConstant(true);
  // The program may have a longer list of that name, and so may another library in the process.
  list->setLinkage(llvm::GlobalValue::WeakAnyLinkage);
  list->setVisibility(llvm::GlobalValue::HiddenVisibility);
  return generate_code(module, machine.llvm(), llvm::CodeGenFileType::ObjectFile);
}

} // namespace cpudev::compiler
