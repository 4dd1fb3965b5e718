// A kernel's signature, and where its arguments lie.
#pragma once

#include "target/signature.hpp"

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

using target::Parameter;
using target::Signature;

/// A launch gives no argument more alignment than this, whatever its type asks for.
inline constexpr std::uint64_t largest_argument_alignment = 128;

struct ArgumentSlot {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

/// Where each of a kernel's parameters lies in a launch's arguments: as the members of a struct.
llvm::SmallVector<ArgumentSlot> lay_out_arguments(const llvm::Function &kernel);

} // namespace cpudev::compiler
