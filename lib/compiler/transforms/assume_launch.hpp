// assume-launch: in a specialized form, puts what the launch's shape says in place of the item
// function's parameters. Constant sizes then give constant strides and loop counts.
//
// How it works. Local sizes and the rank become constants. So do the ids, offsets and counts on an
// axis that has one work-item, and the offsets of a launch that has none. The other ids get their
// ranges. Facts pass the shape on to the entry.
//
// Why it is correct. The library runs the form only for launches of that shape, whose groups are
// whole and whose ids are below 2^31: see target/launch_shape.hpp.
//
// Cost. Linear in the uses of the parameters.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void assume_launch(llvm::Function &item, Compilation &compilation);

} // namespace cpudev::compiler
