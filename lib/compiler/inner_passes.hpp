// The steps that the vectorizer runs on each analysis copy, as passes that cpudev-opt can run
// alone. They work on regions, at the width that the options force or else at one register's.
#pragma once

#include "pass.hpp"

namespace cpudev::compiler {

llvm::ArrayRef<Pass> inner_passes();

} // namespace cpudev::compiler
