// The passes of LLVM's code generator, without those that cost more time than they are worth.
#pragma once

#include <llvm/IR/LegacyPassManager.h>

namespace cpudev::compiler {

/// LLVM's own switches for its passes are global, and lld resets them.
class BackEndPasses : public llvm::legacy::PassManager {
public:
  explicit BackEndPasses(const llvm::Module &module);

  void add(llvm::Pass *pass) override;

private:
  bool is_x86_;
  bool has_huge_function_;
};

} // namespace cpudev::compiler
