// The built-ins that are written in OpenCL C, under library/.
#pragma once

#include "ir/builtin.hpp"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>
#include <llvm/Target/TargetMachine.h>

#include <memory>

namespace cpudev::compiler {

/// Reads only the functions that a program asks for, and nothing at all until it asks.
class Library {
public:
  Library(llvm::Module &program, const llvm::TargetMachine &machine)
      : program_(program), machine_(machine) {}

  const llvm::TargetMachine &machine() const { return machine_; }

  /// The function as it is for this machine, or null. It stays the library's own.
  const llvm::Function *find(const Overload &overload);

  /// The same for a function that is not overloaded.
  const llvm::Function *find(llvm::StringRef symbol);

  /// The program's declaration of `function`, which link() defines.
  llvm::FunctionCallee declare(const llvm::Function &function);

  /// Defines in the program whatever it declares of the functions that find() gave.
  llvm::Error link() &&;

private:
  llvm::Module &module();
  void specialize(llvm::Function &function);

  llvm::Module &program_;
  const llvm::TargetMachine &machine_;
  std::unique_ptr<llvm::Module> module_;
  llvm::SmallPtrSet<llvm::Function *, 16> specialized_;
  /// The names whose overloads have their neutral symbols.
  llvm::StringSet<> named_;
};

} // namespace cpudev::compiler
