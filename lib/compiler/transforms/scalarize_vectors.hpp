// scalarize-vectors: splits OpenCL's vectors into their elements, if that saves shuffles.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void scalarize_vectors(llvm::Function &item, Compilation &compilation);

} // namespace cpudev::compiler
