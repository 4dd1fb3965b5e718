// LLVM's own passes, in the orders that suit each stage of lowering.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <memory>

namespace cpudev::compiler {

enum class Pipeline : uint8_t {
  /// Variables become values, and nothing more.
  Promote,
  /// The code of one work-item.
  Item,
  /// The same, once it has been cut or rewritten.
  Region,
  /// Operations on OpenCL's vector types become one for each element.
  Scalarize,
  /// Reducible control flow without switches, with loops in simplified and closed form.
  Structure,
  /// Loops whose metadata asks for it.
  Unroll,
  /// What the vectorizer leaves.
  Widened,
  /// Loops over work-items, around code that is already vectorized.
  VectorLoops,
  /// So many loops over work-items that the passes on loops would take minutes.
  ManyLoops,
  /// LLVM's vectorizer, on the loops within one work-item.
  InnerLoops,
  /// Loops over work-items, around scalar code.
  ScalarLoops,
};

class Optimizer {
public:
  /// Unless `enabled`, only the pipelines that lowering depends on do anything.
  Optimizer(llvm::TargetMachine &machine, bool enabled);
  ~Optimizer();

  void run(llvm::Function &function, Pipeline pipeline);
  /// Drops the parameters and the internal definitions that nothing uses.
  void prune(llvm::Module &module);

private:
  struct Managers;
  std::unique_ptr<Managers> managers_;
  bool enabled_;
};

} // namespace cpudev::compiler
