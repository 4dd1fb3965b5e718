#include "codegen/machine_code.hpp"

#include "codegen/back_end_passes.hpp"
#include "common/context.hpp"
#include "common/failure.hpp"

#include <llvm/ADT/SmallString.h>
#include <llvm/Analysis/TargetLibraryInfo.h>

namespace cpudev::compiler {

std::string generate_code(llvm::Module &module, llvm::TargetMachine &machine,
                          llvm::CodeGenFileType type) {
  llvm::SmallString<0> code;
  llvm::raw_svector_ostream stream(code);
  BackEndPasses passes(module);
  passes.add(new llvm::TargetLibraryInfoWrapperPass(machine.getTargetTriple()));
  if (machine.addPassesToEmitFile(passes, stream, nullptr, type)) {
    fail_build("LLVM cannot generate code for ", machine.getTargetTriple().str());
  }
  passes.run(module);
  check_no_errors(module.getContext());
  return std::string(code);
}

std::string print_llvm(const llvm::Module &module) {
  std::string text;
  llvm::raw_string_ostream(text) << module;
  return text;
}

} // namespace cpudev::compiler
