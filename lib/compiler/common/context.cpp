#include "common/context.hpp"

#include "common/failure.hpp"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>

namespace cpudev::compiler {
namespace {

struct DiagnosticLog : llvm::DiagnosticHandler {
  explicit DiagnosticLog(llvm::raw_ostream &stream) : log(stream) {}

  bool handleDiagnostics(const llvm::DiagnosticInfo &info) override {
    // An unmet `#pragma unroll` is no fault of the source.
    if (info.getSeverity() <= llvm::DS_Warning && info.getKind() != llvm::DK_OptimizationFailure) {
      llvm::DiagnosticPrinterRawOStream printer(log);
      printer << (info.getSeverity() == llvm::DS_Error ? "cpudev-cc: error: "
                                                       : "cpudev-cc: warning: ");
      info.print(printer);
      printer << '\n';
    }
    return true;
  }

  llvm::raw_ostream &log;
};

} // namespace

Context::Context(llvm::raw_ostream &log, bool keeps_value_names) {
  setDiagnosticHandler(std::make_unique<DiagnosticLog>(log));
  setDiscardValueNames(!keeps_value_names);
}

void check_no_errors(llvm::LLVMContext &context) {
  if (context.getDiagHandlerPtr()->HasErrors) {
    fail_build();
  }
}

} // namespace cpudev::compiler
