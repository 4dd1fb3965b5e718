// The records of docs/reference/kernel-format.md, as constants in a module.
#pragma once

#include "frontend/read_signatures.hpp"
#include "pipeline.hpp"

#include <span>

namespace cpudev::compiler {

/// With an empty `symbol`, adds the note and the function that a kernel library exports. Otherwise
/// adds a cpudev_library of that name, to be linked into a program.
void add_table(llvm::Module &module, std::span<const Signature> signatures,
               std::span<const LoweredKernel> kernels, const std::string &target,
               const std::string &symbol);

} // namespace cpudev::compiler
