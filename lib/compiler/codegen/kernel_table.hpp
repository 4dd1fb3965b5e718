// The records of docs/kernel-format.md, as constants in a module.
#pragma once

#include "lower/lower.hpp"
#include "source/signature.hpp"

#include <span>

namespace cpudev::cc {

/// With an empty `symbol`, adds the note and the function that a kernel library exports. Otherwise
/// adds a cpudev_library of that name, to be linked into a program.
void add_table(llvm::Module &module, std::span<const Signature> signatures,
               std::span<const LoweredKernel> kernels, const std::string &target,
               const std::string &symbol);

} // namespace cpudev::cc
