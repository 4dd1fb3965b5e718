// Fits a kernel's launch to another local size, for the suite `shapes`.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

using Sizes = std::vector<size_t>;

// The global size is rounded up to whole groups. With no group size, the runtime chooses one.
struct Range {
  Sizes global;
  Sizes group = {};
};

// What a kernel's source assumes of its range.
enum class Assumes {
  exact_range,  // It has no bounds check.
  nothing,      // It checks its bounds, or strides over its data.
  square_tiles, // A group is TILE by TILE work-items.
};

struct Launch {
  std::string source;
  Range range;
};

// Reads "64" or "4x4x4". "NULL" gives no sizes.
Sizes parse_shape(std::string_view text);

size_t count_items(const Sizes &shape);

Range round_up(Range range);

// A launch that does the work of `standard` with the local size `shape`. Where the kernel's rank or
// tile differs from the shape, a prelude redefines the work-item functions. Where rounding up adds
// work-items that the kernel does not expect, it gets a bounds check.
Launch reshape(Launch standard, Assumes assumes, const Sizes &shape);
