#include "frontend/clang_arguments.hpp"

#include "frontend/virtual_headers.hpp"
#include "support/text.hpp"
#include "target/extensions.hpp"

#include <llvm/Support/Path.h>

namespace cpudev::compiler {
namespace {

constexpr const char *fixed_arguments[]{
    "-triple=spir64", "-xcl",
    // Parsing their declarations instead would take longer than all the rest.
    "-fdeclare-opencl-builtins", "-nostdsysteminc", "-nobuiltininc",
    // Each listed extension has a macro, but Clang defines this one only from OpenCL C 2.0 on.
    "-Dcl_khr_subgroups=1",
    // Nothing runs when a program is released.
    "-fno-c++-static-destructors",
    // A lock that a work-item took would be waited for by others in the same vector.
    "-fno-threadsafe-statics",
    // The IR that optimisation wants, with lifetimes and aliasing, but no passes yet.
    "-O2", "-disable-llvm-passes", "-disable-llvm-verifier", "-disable-free", "-ffp-contract=on",
    "-cl-fp32-correctly-rounded-divide-sqrt", "-cl-kernel-arg-info", "-ferror-limit", "20"};

} // namespace

std::vector<std::string> clang_arguments_for(const Input &source, const SourceOptions &options,
                                             const llvm::LLVMContext &context) {
  std::vector<std::string> arguments(std::begin(fixed_arguments), std::end(fixed_arguments));
  const auto add = [&](const auto &...more) { (arguments.emplace_back(more), ...); };
  // Clang would refuse the types of pipes even in a function that no kernel calls.
  add(target::clang_extension_argument() + ",+__opencl_c_pipes");
  add("-include", prelude_path, concat("-I", embedded_folder));
  if (context.shouldDiscardValueNames()) {
    add("-discard-value-names");
  }
  if (options.debug_info) {
    // Valgrind 3.19 cannot read LLVM's DWARF 5.
    add("-debug-info-kind=line-tables-only", "-dwarf-version=4", "-debugger-tuning=gdb");
  }
  if (options.is_checked) {
    add("-debug-info-kind=limited", "-dwarf-version=4", "-gembed-source");
  }
  if (options.shows_variables) {
    // The code that ends lifetimes would make stepping jump about.
    add("-debug-info-kind=limited", "-disable-lifetime-markers");
    // DWARF 4 then names the language as C. For OpenCL C, gdb 13 negates the result of `&&`.
    add("-gstrict-dwarf");
  }
  if (options.has_fma) {
    add("-DFP_FAST_FMA=1", "-DFP_FAST_FMAF=1");
  }
  llvm::append_range(arguments, options.clang_arguments);
  if (source.is_standard_input()) {
    add("-I.");
  }
  add("-main-file-name", llvm::sys::path::filename(source.name()));
  return arguments;
}

} // namespace cpudev::compiler
