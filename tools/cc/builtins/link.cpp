#include "bitcode.hpp"
#include "builtins.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/Linker/Linker.h>

namespace cpudev::cc {
namespace {

bool is_resolved_by_lowering(llvm::StringRef name) {
  return name.contains("get_") || name.contains("barrier") || name.contains("fence");
}

bool is_wanted(const llvm::Function &function) {
  return function.isDeclaration() && function.getName().starts_with("_Z") &&
         !is_resolved_by_lowering(function.getName());
}

} // namespace

llvm::Error link_builtins(llvm::Module &module, const llvm::TargetMachine &) {
  if (llvm::none_of(module, is_wanted)) {
    return llvm::Error::success();
  }
  auto library = llvm::getLazyBitcodeModule({builtins_bitcode(), "built-ins"}, module.getContext());
  if (!library) {
    return library.takeError();
  }
  (*library)->setTargetTriple(module.getTargetTriple());
  (*library)->setDataLayout(module.getDataLayout());
  for (llvm::Function &function : **library) {
    if (is_resolved_by_lowering(function.getName())) {
      function.deleteBody();
    }
    function.removeFnAttr("target-features");
    function.removeFnAttr("target-cpu");
  }
  const auto internalize = [](llvm::Module &linked, const llvm::StringSet<> &names) {
    for (const auto &name : names) {
      if (auto *value = linked.getNamedValue(name.first()); value && !value->isDeclaration()) {
        value->setLinkage(llvm::GlobalValue::InternalLinkage);
      }
    }
  };
  if (llvm::Linker::linkModules(module, std::move(*library), llvm::Linker::LinkOnlyNeeded,
                                internalize)) {
    return llvm::createStringError("cannot link the built-in functions");
  }
  return llvm::Error::success();
}

} // namespace cpudev::cc
