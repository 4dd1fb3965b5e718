#include "analysis/vectorizable.hpp"

#include "ir/item.hpp"

#include <llvm/IR/Instructions.h>

namespace cpudev::compiler {
using namespace llvm;

bool has_asm_goto(const Function &function) {
  return any_of(function, [](const BasicBlock &block) { return isa<CallBrInst>(block.back()); });
}

const char *vectorizer_disabled_by(const Function &function, const Compilation &compilation) {
  const target::BuildOptions &options = compilation.options;
  if (!options.optimize) {
    return "optimisation is off";
  }
  if ((options.checks & target::serial_checks) != 0) {
    return "its checks call the runtime for each work-item";
  }
  return !options.vectorize || options.width == 1 || has_asm_goto(function)
             ? "the vectorizer is off"
             : nullptr;
}

const char *standing_obstacle(const Function &function, const Compilation &compilation) {
  if (const char *reason = vectorizer_disabled_by(function, compilation)) {
    return reason;
  }
  if (loop_length(function, 0) == 1 && sees_groups(function)) {
    return "its groups are one work-item wide";
  }
  return fact::few_items.of(function) ? "the launch has too few work-items" : nullptr;
}

bool is_too_long_to_vectorize(const Function &function) {
  // The analysis of control flow recurses once for each block in a row.
  return function.getInstructionCount() > 100'000 || function.size() > 4'000;
}

} // namespace cpudev::compiler
