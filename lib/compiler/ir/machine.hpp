#pragma once

#include "target/target.hpp"

#include <llvm/Target/TargetMachine.h>

#include <memory>

namespace cpudev::compiler {

/// One of our targets, in LLVM's terms.
class Machine {
public:
  /// `target` is as docs/reference/targets.md has it, or "native". Throws a Failure.
  Machine(std::string_view target, bool optimize);

  /// Only one thread at a time may use a machine, so each needs a copy.
  Machine(const Machine &other) : Machine(other, other.machine_->getOptLevel()) {}
  Machine(const Machine &other, llvm::CodeGenOptLevel level);
  Machine(Machine &&) = default;

  /// What the code needs of a CPU, spelt canonically.
  std::string name() const { return target_.name(); }

  bool has_fma() const;

  llvm::TargetMachine &llvm() const { return *machine_; }

  bool has(target::Feature feature) const { return target_.features[feature.row]; }

  /// The CPU to schedule for, as LLVM names it.
  const std::string &tuning() const { return tuning_; }

private:
  target::Target target_;
  std::string tuning_;
  std::unique_ptr<llvm::TargetMachine> machine_;
};

} // namespace cpudev::compiler
