// OpenCL C's built-in functions.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>
#include <llvm/Target/TargetMachine.h>

#include <optional>
#include <string>

namespace cpudev::compiler {

/// Defines every built-in that `module` calls, printf included, except those that lower_kernels()
/// resolves. The module is already retargeted to `machine`.
///
/// Every definition is inlined into its kernel, except those with the attribute "cpudev-outlined",
/// which run once for each active work-item and must not ask where that item is.
llvm::Error link_builtins(llvm::Module &module, const llvm::TargetMachine &machine);

/// An external function that does the work of a scalar one in each lane of its vector arguments.
struct VectorForm {
  std::string name;
  unsigned lanes = 0;
};

/// The widest form of `callee` that has at most `lanes` lanes and that `machine` can call.
///
/// A callee whose name starts with "cpudev." stands for one instruction, and so do its forms.
std::optional<VectorForm> vector_form(const llvm::Function &callee, unsigned lanes,
                                      const llvm::TargetMachine &machine);

/// Chooses the instructions that depend on the vectors' widths, those of "cpudev." among them.
void finish_builtins(llvm::Module &module);

} // namespace cpudev::compiler
