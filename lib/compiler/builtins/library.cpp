#include "builtins/library.hpp"

#include "builtins/external.hpp"
#include "frontend/name_symbols.hpp"
#include "frontend/retarget.hpp"
#include "ir/facts.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Linker/Linker.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

extern "C" const unsigned char cpudev_builtins[];
extern "C" const unsigned cpudev_builtins_size;

namespace cpudev::compiler {
namespace {

/// A function by which the library asks about the target.
struct TargetFact {
  llvm::StringRef function;
  llvm::StringRef x86_features;
  bool on_aarch64;

  bool holds(const llvm::TargetMachine &machine) const {
    return machine.getTargetTriple().isX86()
               ? machine.getMCSubtargetInfo()->checkFeatures(x86_features)
               : on_aarch64;
  }
};

constexpr TargetFact target_facts[]{
    {"cpudev_has_fma", "+fma", true},
    {"cpudev_has_rounding", "+sse4.1", true},
    {"cpudev_has_avx2", "+avx2,+fma", false},
    {"cpudev_has_avx512", "+avx512f,+avx512vl", false},
};

/// Removes the code for other machines now, so that not even an unoptimised build holds any.
void settle_target_facts(llvm::Function &function, const llvm::TargetMachine &machine) {
  for (const TargetFact &fact : target_facts) {
    llvm::Function *question = function.getParent()->getFunction(fact.function);
    llvm::Constant *answer = llvm::ConstantInt::getBool(function.getContext(), fact.holds(machine));
    // No other function that has been read still asks.
    while (!question->materialized_use_empty()) {
      auto *call = llvm::cast<llvm::CallInst>(*question->materialized_user_begin());
      call->replaceAllUsesWith(answer);
      call->eraseFromParent();
    }
  }
  for (bool changed = true; changed;) {
    changed = llvm::removeUnreachableBlocks(function);
    for (llvm::BasicBlock &block : llvm::make_early_inc_range(function)) {
      changed |= llvm::SimplifyInstructionsInBlock(&block);
      changed |= llvm::MergeBlockIntoPredecessor(&block);
    }
  }
}

void internalize(llvm::Module &program, const llvm::StringSet<> &names) {
  for (const llvm::StringRef name : names.keys()) {
    llvm::GlobalValue *value = program.getNamedValue(name);
    if (value != nullptr && !value->isDeclaration()) {
      value->setLinkage(llvm::GlobalValue::InternalLinkage);
    }
  }
}

} // namespace

llvm::Module &Library::module() {
  if (!module_) {
    const llvm::StringRef bitcode = llvm::toStringRef({cpudev_builtins, cpudev_builtins_size});
    module_ = cantFail(llvm::getLazyBitcodeModule({bitcode, "built-ins"}, program_.getContext()));
    module_->setTargetTriple(program_.getTargetTriple());
    module_->setDataLayout(program_.getDataLayout());
  }
  return *module_;
}

const llvm::Function *Library::find(const Overload &overload) {
  if (named_.insert(overload.name).second) {
    name_library_overloads(module(), overload.name);
  }
  return find(overload.symbol());
}

const llvm::Function *Library::find(llvm::StringRef symbol) {
  llvm::Function *function = module().getFunction(symbol);
  if (function == nullptr || function->isDeclaration()) {
    return nullptr;
  }
  specialize(*function);
  return function;
}

void Library::specialize(llvm::Function &function) {
  if (function.isIntrinsic() || !specialized_.insert(&function).second) {
    return;
  }
  // OpenCL makes every function convergent, and none of these is.
  function.setNotConvergent();
  cantFail(function.materialize());
  use_c_calling_convention(function);
  if (function.isDeclaration()) {
    adapt_external(function, machine_);
    return;
  }
  if (function.hasFnAttribute(llvm::Attribute::NoInline)) {
    fact::outlined.set(function);
  }
  settle_target_facts(function, machine_);
  for (llvm::Instruction &instruction : llvm::instructions(function)) {
    if (auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
      call->setNotConvergent();
      if (llvm::Function *callee = call->getCalledFunction()) {
        specialize(*callee);
      }
    }
  }
}

llvm::FunctionCallee Library::declare(const llvm::Function &function) {
  return program_.getOrInsertFunction(function.getName(), function.getFunctionType());
}

llvm::Error Library::link() && {
  if (!module_) {
    return llvm::Error::success();
  }
  while (!module_->named_metadata_empty()) {
    module_->named_metadata_begin()->eraseFromParent();
  }
  if (llvm::Linker::linkModules(program_, std::move(module_), llvm::Linker::LinkOnlyNeeded,
                                internalize)) {
    return llvm::createStringError("cannot link the built-in functions");
  }
  return llvm::Error::success();
}

} // namespace cpudev::compiler
