// dispatch-axes: leaves each kernel one entry, under its own symbol. A kernel has two until here if
// choose-vector-axis made a transposed copy, which is vectorized along another axis than 0.
//
// How it works. A new entry calls the transposed one unless its rows would be both short and
// shorter than those on axis 0. A row is as long as the launch if groups are joined, and otherwise
// as a group.
//
// Why it is correct. The two entries number the groups differently, but the choice rests on the
// launch's geometry alone, so all of a launch's calls take the same one. The new entry asks for as
// much item memory as either needs.
//
// Cost. Linear in the number of entries.
#pragma once

#include <llvm/IR/Module.h>

namespace cpudev::compiler {

/// On a shorter axis, idle lanes would cost more than scattered accesses.
inline constexpr uint64_t shortest_transposed_row = 8;

void dispatch_axes(llvm::Module &module);

} // namespace cpudev::compiler
