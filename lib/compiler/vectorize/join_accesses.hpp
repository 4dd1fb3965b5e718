// A work-item's accesses to neighbouring elements, such as a struct's fields or a message's bytes.
// Each costs a load or store for every lane; joined, they cost that once.
#pragma once

#include "analysis/shapes.hpp"

namespace cpudev::compiler {

/// The bytes that one instruction moves for a lane that goes its own way.
inline constexpr int64_t longest_scattered_run = 16;

/// Returns whether it joined any. `shapes` are those of `function`, and are then out of date.
bool join_adjacent_accesses(llvm::Function &function, const Shapes &shapes);

} // namespace cpudev::compiler
