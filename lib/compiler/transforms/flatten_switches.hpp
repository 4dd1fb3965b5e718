// Turns a switch that only chooses among a few cheap values into selects. A helper that is inlined
// a thousand times, as one that aligns bytes is, would otherwise bring its blocks each time.
//
//   switch (c) { case 0: r = a; break; default: r = a << 8; }   becomes   r = c == 0 ? a : a << 8;
//
// How it works. Each arm must be empty, or one short block that goes on to a common join. Their
// instructions move above the switch, and each phi of the join gets a chain of selects.
//
// Why it is correct. Only instructions that cannot trap or touch memory move. A select does not
// pass on poison from the value that it leaves.
//
// Cost. Linear in the function.
#pragma once

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

/// It leaves the emptied arms unreachable. Returns whether it changed the function.
bool flatten_switches(llvm::Function &function);

} // namespace cpudev::compiler
