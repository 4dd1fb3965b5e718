#pragma once

#include <llvm/IR/LLVMContext.h>
#include <llvm/Support/raw_ostream.h>

namespace cpudev::compiler {

/// An LLVM context that logs what LLVM's passes report. LLVM's own would exit at the first error.
struct Context : llvm::LLVMContext {
  Context(llvm::raw_ostream &log, bool keeps_value_names);
};

/// Fails the build if one of LLVM's passes has reported an error.
void check_no_errors(llvm::LLVMContext &context);

} // namespace cpudev::compiler
