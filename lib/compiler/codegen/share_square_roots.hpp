// Square roots that would queue for the divider.
#pragma once

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

/// Intel's AVX-512 divider takes a register's square roots in the time of 38 multiplications. Where
/// it would hold a block up, this gives some of them to the FMA units, with the same results.
void share_square_roots(llvm::Function &function);

} // namespace cpudev::compiler
