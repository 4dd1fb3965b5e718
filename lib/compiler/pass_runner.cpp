#include "pass_runner.hpp"

#include <llvm/ADT/Twine.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/raw_ostream.h>

namespace cpudev::compiler {
using namespace llvm;

void verify_after([[maybe_unused]] const char *step, [[maybe_unused]] const Function &function) {
#ifndef NDEBUG
  if (verifyFunction(function, &errs())) {
    report_fatal_error("'" + function.getName() + "' is invalid after " + step);
  }
#endif
}

} // namespace cpudev::compiler
