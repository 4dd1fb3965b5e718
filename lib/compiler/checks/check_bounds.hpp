// check-bounds: makes each access depend on its being within its object, aligned and allowed. One
// that is not goes to the runtime in place of memory, and a read then gives zero.
//
// How it works. provenance.hpp gives the object and the offset. One unsigned comparison covers both
// ends, since an offset before the start wraps around. An image's built-ins never leave the image,
// so those whose coordinates have no addressing mode to catch them are only reported.
// With no other check, a kernel starts with a test of the lowest and highest offset that
// intervals.hpp finds for each access. If all pass, a second body runs, which lacks their guards.
//
// Why it is correct. An access that passes is as it was. The test is plain arithmetic on an offset
// that has the address's stride, so the vectorizer treats it as it would the program's own guard.
// Exact bounds are less than 2^54 apart, and no object has over 2^63 bytes, so an offset between
// two allowed ones is allowed. The first test is the same for all work-items, and keeps barriers
// whole. A misaligned access is given a length of nearly 2^64, and so fits nowhere.
//
// Cost. Linear in the function. At run time, a comparison for each access, or for each vector.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void check_bounds(llvm::Module &module, Compilation &compilation);

} // namespace cpudev::compiler
