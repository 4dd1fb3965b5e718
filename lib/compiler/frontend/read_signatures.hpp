// What a host must know of a kernel, read from the front end's metadata.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

/// A kernel's metadata with the size of what each parameter points to, or 0. Objects may lack it.
inline constexpr const char *element_sizes_metadata = "cpudev.element_sizes";

bool is_kernel(const llvm::Function &function);

/// Fails the build if a kernel takes what a launch cannot give.
void read_signatures(llvm::Module &module, Compilation &compilation);

} // namespace cpudev::compiler
