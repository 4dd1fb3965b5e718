#include "codegen/back_end_passes.hpp"

#include <llvm/CodeGen/Passes.h>
#include <llvm/IR/Module.h>
#include <llvm/Pass.h>
#include <llvm/TargetParser/Triple.h>

#include <memory>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr size_t instructions_of_huge_function = 5000;

} // namespace

BackEndPasses::BackEndPasses(const Module &module)
    : is_x86_(Triple(module.getTargetTriple()).isX86()),
      has_huge_function_(any_of(module, [](const Function &function) {
        return function.getInstructionCount() > instructions_of_huge_function;
      })) {}

void BackEndPasses::add(llvm::Pass *pass) {
  std::unique_ptr<llvm::Pass> owned(pass);
  // These CPUs reorder instructions themselves.
  const bool schedules_again = is_x86_ && pass->getPassID() == &PostRASchedulerID;
  // It moves integer code to mask registers, in time that is quadratic in the function.
  const bool is_too_slow =
      has_huge_function_ && pass->getPassName() == "X86 Domain Reassignment Pass";
  if (!schedules_again && !is_too_slow) {
    legacy::PassManager::add(owned.release());
  }
}

} // namespace cpudev::compiler
