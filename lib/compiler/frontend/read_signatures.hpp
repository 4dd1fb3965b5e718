// read-signatures: records what a host must know of each kernel, and marks the kernels as such.
//
// How it works. The names, types and attributes come from Clang's metadata on the kernel, and the
// offsets from lay_out_arguments(). The signatures go into the Compilation. A required group size
// also becomes a fact of the function, as do the parameters that are images or samplers.
//
// Why it is correct. make-items reads the arguments at the offsets of the same function. The build
// fails if a kernel takes what a launch cannot give: an event, or too many bytes.
//
// Cost. Linear in the kernels' parameters.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void read_signatures(llvm::Module &module, Compilation &compilation);

} // namespace cpudev::compiler
