// make-items: moves the body of a kernel, whose calls are inlined, into an item function.
#pragma once

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

void make_item(llvm::Function &kernel);

} // namespace cpudev::compiler
