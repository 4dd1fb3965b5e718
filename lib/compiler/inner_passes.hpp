// Passes that only cpudev-opt runs: the steps that make an analysis copy, and print-shapes, which
// shows the result. They work on regions, at the width that the options force or else at one
// register's.
#pragma once

#include "pass.hpp"

namespace cpudev::compiler {

llvm::ArrayRef<Pass> inner_passes();

} // namespace cpudev::compiler
