// The order of a transposed kernel's groups. Rows along another axis suit the lanes within a group,
// but say nothing of which group's data lies next in memory.
//
// How it works. Scalar evolution gives the distance that each access to a buffer moves from one
// group to the next on an axis. A distance that is unknown, or over a page, counts as a page. The
// order whose first axis has the smaller sum wins.
//
// Why it is correct. The groups of a kernel that cannot wait may run in any order.
//
// Cost. Four rewritings of each address's expression.
#pragma once

#include "target/launch_shape.hpp"

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

/// `shape` has a local size.
bool prefers_launch_order(llvm::Function &transposed, const target::LaunchShape &shape);

} // namespace cpudev::compiler
