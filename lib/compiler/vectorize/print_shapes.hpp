// print-shapes: prints a region's analysis copy, with the shape of each value, the kind of each
// access, and what diverges. It changes no code. To see why a load gathers, follow its address back
// to the first value that is varying.
//
//   cpudev-cc --print-before choose-widths -S k.cl -o k.s 2> k.ll
//   cpudev-opt --passes=print-shapes k.ll > /dev/null
//
//   %k = sext i32 %j to i64                  ; stride 1, if in-range
//   %x = load float, ptr addrspace(1) %p     ; varying; consecutive access
//
// After `if` comes the value's own check, or `operands hold`. After `speculating` comes a check on
// which the wide form bails out, so that the stride is exact.
#pragma once

#include "analysis/shapes.hpp"

namespace cpudev::compiler {

void print_shapes(const llvm::Function &function, const Shapes &shapes, llvm::raw_ostream &stream);

} // namespace cpudev::compiler
