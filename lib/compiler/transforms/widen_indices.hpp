// widen-indices: computes narrow indices, such as `int`, in the 64 bits of an address, so that
// their accesses are consecutive without a check. That holds in loops too, and after a store, where
// the code cannot speculate.
//
//   a[(long)(i + k)]   becomes   a[(long)i + (long)k]
//
// Terms. A step is a narrow instruction that gives the same result if its operands are extended
// first: arithmetic with `nsw` for a sign extension or `nuw` for a zero extension, `or disjoint`, a
// phi or a select. Its twin is its 64-bit copy.
//
// How it works. From each extension that would need a check, it follows the steps back to values
// that are uniform or whose lanes are known not to wrap. If every path ends at such a value, it
// builds the twins, and replaces the extension. A path may also end at a strided value with many
// uses. That is extended once, and its one check serves them all.
//
// Why it is correct. A flag covers only the work-items that use the result. In an inactive first
// lane the narrow sum may well wrap, and its extension would then be no base for the others. But in
// each item, the twin equals the extension unless that is poison, so it may replace it. The twin
// has no flags, and keeps its stride in every lane by wrapping arithmetic alone.
//
// Cost. Linear in the size of the function.
#pragma once

#include "analysis/shapes.hpp"

namespace cpudev::compiler {

/// Returns whether it rewrote any. `shapes` are then out of date.
bool widen_indices(const Shapes &shapes);

} // namespace cpudev::compiler
