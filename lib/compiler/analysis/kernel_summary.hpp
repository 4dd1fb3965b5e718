// Tells what a kernel may need, from the neutral form with its built-ins linked, and so long before
// it is compiled.
//
// How it works. Each function is summarized once. A kernel's summary joins those of the functions
// that it reaches, and counts sizes once for each path of calls, as inlining would.
//
// Why it is correct. The program's calls are direct and no cycle is left, so the walk sees all of
// its code that can run. It ignores control flow, and so errs only towards needing more. No later
// pass makes a kernel ask about its group.
//
// Cost. Linear in the module, plus the functions that each kernel reaches.
#pragma once

#include <llvm/IR/Module.h>

#include <vector>

namespace cpudev::compiler {

struct KernelSummary {
  /// Of the functions that it reaches, each counted once.
  uint64_t instructions = 0;
  /// With all calls inlined, except that a long function that can stay a call counts as short.
  uint64_t inlined_instructions = 0;
  /// The bytes of its private arrays and structs, and of large arguments, with every call inlined.
  uint64_t private_bytes = 0;
  /// The same without arguments, along the one path of calls that has the most.
  uint64_t stack_bytes = 0;
  /// The bytes of its `__local` variables.
  uint64_t local_bytes = 0;
  /// It has a barrier or local memory, or asks about its group or its place there.
  bool sees_groups = false;
  bool has_barrier = false;
  /// It has something that only a later pass or the back end can accept or refuse.
  bool has_unchecked_code = false;
};

std::vector<KernelSummary> summarize_kernels(llvm::ArrayRef<const llvm::Function *> kernels);

} // namespace cpudev::compiler
