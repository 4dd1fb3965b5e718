// The work-item vectorizer: makes from a region the functions that run many items at once.
#pragma once

#include "vectorize/width.hpp"
#include "workgroup/item_loops.hpp"

namespace cpudev::compiler {

/// Fills in the vector forms of `code`, at the widths of `plan`.
void vectorize(RegionCode &code, const WidthPlan &plan, const VectorUnit &unit,
               Optimizer &optimizer);

} // namespace cpudev::compiler
