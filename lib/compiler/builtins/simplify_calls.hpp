// simplify-calls: replaces calls of built-ins with cheaper code, while they are still calls.
//
// How it works. The flags that the relaxed maths options put on each call and division decide:
//
//   pow(x, n), pown(x, n)       products, for a constant n from 1 to 5
//   fmin, fmax                  min, max, if the call has `nnan`
//   sin, cos, sqrt, powr        the native_ function, for floats, if the call has `afn`
//   a / sqrt(x)                 a * rsqrt(x), if the call and the division have `afn`
//
// Why it is correct. Up to the fifth power, the products' error is within that of the general
// method, and they give the same infinities, NaNs and signs of zero. min and max differ from fmin
// and fmax only for a NaN. Those four native_ functions stay within the limits of
// -cl-unsafe-math-optimizations. The reciprocal of a root is never out of range.
//
// Cost. Linear in the module.
#pragma once

#include <llvm/IR/Module.h>

namespace cpudev::compiler {

void simplify_calls(llvm::Module &module);

} // namespace cpudev::compiler
