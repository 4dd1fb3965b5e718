// The name by which a message, or the host, refers to a function.
#pragma once

#include "ir/facts.hpp"

namespace cpudev::compiler {

namespace fact {

/// The front end sets it on each function whose symbol differs from its name in the source.
inline constexpr Text name_in_source{"cpudev.name-in-source"};

} // namespace fact

/// As the user wrote it. The name of an overloaded function includes its parameters' types.
inline llvm::StringRef source_name(const llvm::Function &function) {
  const llvm::StringRef name = fact::name_in_source.of(function);
  return name.empty() ? function.getName() : name;
}

/// The same, for the kernel that an item function or a region was made from.
inline llvm::StringRef kernel_name(const llvm::Function &function) {
  const llvm::StringRef name = fact::name_in_source.of(function);
  return name.empty() ? fact::kernel.of(function) : name;
}

} // namespace cpudev::compiler
