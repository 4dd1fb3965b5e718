// narrow-regions: where only a constant number of a row's first work-items have work in a region,
// makes those the region's whole row. `if (id < 8) a[id] += a[id + 8]` becomes one addition of
// eight lanes, with no comparison and no mask.
//
// How it works. analysis/active_items.hpp gives the bounds. Their greatest becomes the local id's
// range, by which LLVM folds the comparisons, and a fact, by which the item loops stop there.
//
// Why it is correct. The work-items beyond the bound have no effect, so they need not run. The
// range then holds for all that do.
//
// Cost. That of finding the active items, and LLVM's passes on a region that is narrowed.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void narrow_region(llvm::Function &region, Compilation &compilation);

} // namespace cpudev::compiler
