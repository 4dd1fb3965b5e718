// Compiling a library as several modules, on several threads.
#pragma once

#include "build.hpp"
#include "ir/machine.hpp"
#include "target/manifest.hpp"

#include <llvm/IR/Module.h>

#include <span>

namespace cpudev::compiler {

/// Consecutive kernels of a program.
using Part = std::span<const target::ManifestKernel>;

/// The result depends on the kernels alone, and so the output does not depend on the threads.
std::vector<Part> divide_into_parts(std::span<const target::ManifestKernel> kernels);

/// Returns an ELF object for each part of the program. Together they make one library, which
/// carries the manifest if the request says so. Logs and fails as if they ran one after another.
std::vector<std::string> compile_parts(const target::Manifest &program, std::span<const Part> parts,
                                       const BuildRequest &request, const Machine &machine);

/// Returns an ELF object for each piece (codegen/module_pieces.hpp) of a module that has been
/// through all passes. `jobs` is as in a request.
std::vector<std::string> generate_in_pieces(llvm::Module &module, const Machine &machine,
                                            unsigned jobs);

} // namespace cpudev::compiler
