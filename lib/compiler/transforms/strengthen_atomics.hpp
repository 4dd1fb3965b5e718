// strengthen-atomics: OpenCL C 1.2 has only relaxed atomics, and programs make locks and
// hand-overs of them. If a kernel looks like one of those, its atomic updates of buffers become
// acquiring and releasing.
#pragma once

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

void strengthen_atomics(llvm::Function &item);

} // namespace cpudev::compiler
