#include "codegen/replace_sleef.hpp"

#include "transforms/set_target_attributes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace cpudev::compiler {
namespace {

/// `stem` is the function's name for doubles.
llvm::Value *call_libm(llvm::IRBuilderBase &builder, llvm::StringRef stem, llvm::Value *argument) {
  llvm::Type *type = argument->getType();
  std::string name = (stem + (type->isFloatTy() ? "f" : "")).str();
  llvm::SmallVector<llvm::Value *> arguments{argument};
  llvm::SmallVector<llvm::Type *> parameters{type};
  if (stem == "lgamma") {
    name += "_r";
    arguments.push_back(builder.CreateAlloca(builder.getInt32Ty()));
    parameters.push_back(builder.getPtrTy());
  }
  llvm::Module &module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(
      module.getOrInsertFunction(name, llvm::FunctionType::get(type, parameters, false)),
      arguments);
}

void define_by_libm(llvm::Function &function) {
  // As in Sleef_sinf8_u10avx2.
  const llvm::StringRef stem =
      function.getName().split('_').second.split('_').first.rtrim("0123456789").drop_back();
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(function.getContext(), "", &function));
  llvm::Value *value = function.getArg(0);
  if (const auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(value->getType())) {
    for (std::uint64_t lane = 0; lane < vector->getNumElements(); ++lane) {
      llvm::Value *result = call_libm(builder, stem, builder.CreateExtractElement(value, lane));
      value = builder.CreateInsertElement(value, result, lane);
    }
  } else {
    value = call_libm(builder, stem, value);
  }
  builder.CreateRet(value);
  function.setLinkage(llvm::GlobalValue::InternalLinkage);
}

} // namespace

void replace_sleef(llvm::Module &module, Compilation &compilation) {
  if (compilation.table_symbol.empty()) {
    return;
  }
  for (llvm::Function &function : module) {
    if (function.isDeclaration() && function.getName().starts_with("Sleef_")) {
      define_by_libm(function);
      set_target_attributes(function, compilation);
    }
  }
}

} // namespace cpudev::compiler
