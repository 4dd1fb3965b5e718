#include "frontend/close_program.hpp"

#include "common/failure.hpp"
#include "frontend/read_signatures.hpp"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>

namespace cpudev::compiler {
namespace {

constexpr llvm::StringLiteral renamed_suffix = ".cl";

std::string quoted_name(const llvm::Value &value) {
  return concat('\'', llvm::demangle(value.getName()), '\'');
}

void drop_unused(llvm::Module &module) {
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

/// Built-ins are overloaded, and so have mangled names; all but printf.
bool may_be_builtin(const llvm::GlobalValue &value) {
  const llvm::StringRef name = value.getName();
  return name.starts_with("_Z") || name.starts_with("llvm.") || name == "printf";
}

std::string first_user(const llvm::GlobalValue &value) {
  for (const llvm::User *user : value.users()) {
    if (const auto *instruction = llvm::dyn_cast<llvm::Instruction>(user)) {
      return concat(" in ", quoted_name(*instruction->getFunction()));
    }
  }
  return {};
}

void check_definitions(const llvm::Module &module) {
  for (const llvm::GlobalValue &value : module.global_values()) {
    if (value.getName() == "__translate_sampler_initializer") {
      fail_build("a sampler is used", first_user(value), ", but images are not supported");
    }
    if (value.isDeclaration() && !may_be_builtin(value)) {
      fail_build(quoted_name(value), " is used", first_user(value), " but is not defined");
    }
  }
}

void check_call_types(const llvm::Module &module) {
  for (const llvm::Function &function : module) {
    for (const llvm::User *user : function.users()) {
      const auto *call = llvm::dyn_cast<llvm::CallBase>(user);
      if (call != nullptr && call->getFunctionType() != function.getFunctionType()) {
        fail_build(quoted_name(*call->getFunction()), " calls ", quoted_name(function),
                   " with other types than its definition has");
      }
    }
  }
}

void check_no_recursion(llvm::Module &module) {
  llvm::CallGraph graph(module);
  for (auto cycle = llvm::scc_begin(&graph); !cycle.isAtEnd(); ++cycle) {
    if (cycle.hasCycle()) {
      fail_build(quoted_name(*cycle->front()->getFunction()),
                 " is recursive, which OpenCL C does not allow");
    }
  }
}

/// Generated code calls functions such as memset by name, and must not get the program's own.
void rename_library_names(llvm::Module &module) {
  const llvm::TargetLibraryInfoImpl library;
  for (llvm::GlobalValue &value : module.global_values()) {
    llvm::LibFunc known{};
    const llvm::StringRef name = value.getName();
    if (!value.isDeclaration() && (library.getLibFunc(name, known) || name == "fma" ||
                                   name == "fmaf" || name == "cpudev_library_table")) {
      value.setName(name + renamed_suffix);
    }
  }
}

} // namespace

void close_program(llvm::Module &module) {
  drop_unused(module);
  check_definitions(module);
  check_call_types(module);
  check_no_recursion(module);
  rename_library_names(module);
}

std::string source_name(const llvm::GlobalValue &value) {
  llvm::StringRef name = value.getName();
  name.consume_back(renamed_suffix);
  return name.str();
}

} // namespace cpudev::compiler
