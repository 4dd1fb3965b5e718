// choose-vector-axis: in a generic form, chooses the axis whose work-items share a vector. In
// `a[get_global_id(0) * n + get_global_id(1)]`, lanes along axis 0 gather, and lanes along axis 1
// are consecutive.
//
// How it works. Later passes vectorize only along axis 0. So for each other axis that the kernel
// uses, this pass makes a transposed copy of the item function, with that axis and axis 0 swapped.
// It keeps the copy whose accesses are the least scattered, if that is clearly less than the
// original's. The original stays too, and dispatch-axes picks one of the two for each launch.
//
// Why it is correct. The copy differs only in which parameter holds which axis, and its
// `vector_axis` fact has the entry swap the arguments to match. That changes only the order in
// which work-items run. A kernel whose items may wait for one another depends on that order, and
// gets no copy.
//
// Cost. Up to three analysis copies. A copy that is kept doubles the work of all later passes.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void choose_vector_axis(llvm::Function &item, Compilation &compilation);

} // namespace cpudev::compiler
