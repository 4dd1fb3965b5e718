// dispatch-axes: leaves each kernel one entry, under its own symbol. Where it was built along two
// axes, a new entry chooses between them at each launch.
#pragma once

#include <llvm/IR/Module.h>

namespace cpudev::compiler {

/// On a shorter axis, idle lanes would cost more than scattered accesses.
inline constexpr uint64_t shortest_turned_row = 8;

void dispatch_axes(llvm::Module &module);

} // namespace cpudev::compiler
