// lower-halves: on a target without half arithmetic, moves halves as 16-bit integers and computes
// on them as floats. LLVM would take many vectors apart. Without F16C it would also call a
// compiler's runtime for each conversion, as it does on x86 for one from a double.
//
// How it works. Loads, stores, phis, selects, shuffles and changes of sign work on the bits. Any
// other operation extends its operands to float, and rounds its result to half. A conversion is an
// instruction with F16C and on AArch64, and integer code otherwise. An atomic update becomes a loop
// of compare-exchanges first. Halves remain only in calls and aggregates. The pass is late because
// LLVM's optimisations would narrow the operations again.
//
// Why it is correct. A float has 24 digits, which is twice a half's 11 and two more. A sum,
// product, quotient or root therefore rounds to the same half through a float as it would directly.
// An integer that a float cannot hold overflows a half either way. A double and the result of fma()
// are rounded to odd: an inexact float gets its last bit set, so it cannot be taken for a tie. No
// half is a subnormal float, so the results hold where subnormals are flushed.
//
// Cost. Linear in the function's size.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void lower_halves(llvm::Function &function, Compilation &compilation);

} // namespace cpudev::compiler
