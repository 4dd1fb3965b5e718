// inline-reductions: inlines the loop of a work-group reduction where the group's size is known.
// It then has no tail, and its result stays in a register.
//
// How it works. builtins/generate_work_group.cpp keeps the loop in a function of its own, as it is
// vector code already and the passes on work-items would split it. This pass comes after those.
//
// Why it is correct. Inlining changes no result, and the operands are combined in the same order.
//
// Cost. Linear in the function, and LLVM's passes once more on an entry that has such a call.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void inline_reductions(llvm::Function &entry, Compilation &compilation);

} // namespace cpudev::compiler
