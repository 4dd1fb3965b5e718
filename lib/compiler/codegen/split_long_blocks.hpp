// split-long-blocks: cuts very long blocks into pieces, since the time that LLVM takes to select
// and schedule a block's instructions grows with the square of their number.
//
// How it works. Each piece falls through to the next. Its address is taken, which keeps the code
// generator from joining the pieces again. The pass runs after all that look at whole blocks.
//
// Why it is correct. The instructions and their order stay. Variables stay in the first block, and
// so in the frame.
//
// Cost. Linear in the function.
#pragma once

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

void split_long_blocks(llvm::Function &function);

} // namespace cpudev::compiler
