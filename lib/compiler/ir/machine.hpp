#pragma once

#include "target/target.hpp"

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <memory>

namespace cpudev::compiler {

/// One of our targets, in LLVM's terms.
class Machine {
public:
  /// `target` is as docs/reference/targets.md has it, or "native". Throws a Failure.
  Machine(std::string_view target, bool optimize);

  /// What the code needs of a CPU, spelt canonically.
  std::string name() const { return target_.name(); }

  bool has_fma() const;

  llvm::TargetMachine &llvm() const { return *machine_; }

  /// Turns the front end's module into one for this machine. Address spaces stay.
  void retarget(llvm::Module &module) const;

  /// Gives every function the attributes that steer code generation.
  void mark_functions(llvm::Module &module) const;

private:
  target::Target target_;
  std::string tuning_;
  std::unique_ptr<llvm::TargetMachine> machine_;
};

} // namespace cpudev::compiler
