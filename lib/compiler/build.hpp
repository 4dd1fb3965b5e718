// One run of the compiler, from files to files.
#pragma once

#include "frontend/spec_constants.hpp"
#include "pass_debugging.hpp"
#include "target/build_options.hpp"

#include <string>
#include <vector>

namespace cpudev::compiler {

enum class Product {
  kernel_library,
  /// A target::Manifest; or a kernel library, if only compiling one shows that the program builds.
  manifest,
  /// The same, but the manifest comes in a library of unoptimised code, which is quick to make.
  fallback_library,
  /// Bitcode for no target in particular.
  object,
  /// A relocatable ELF file that defines a table for each target, and a list of those.
  linked_table,
  assembly,
  llvm_text,
  preprocessed_source,
  /// The inputs are only checked.
  nothing
};

struct EmbeddedHeader {
  std::string name;
  std::string file;
};

struct BuildRequest {
  Product product = Product::kernel_library;
  std::vector<std::string> inputs;
  std::string output;
  std::vector<std::string> targets;
  std::string table_symbol;
  /// Each is empty if none is wanted.
  std::string dependency_file;
  std::string launcher_header;
  std::vector<EmbeddedHeader> headers;
  /// A file of more headers and objects, or empty.
  std::string bundle;
  /// Empty if there is none.
  std::string spirv_translator;
  std::vector<SpecConstantText> spec_constants;
  /// The kernels to compile. Empty for all.
  std::vector<std::string> kernels;
  /// A kernel library is to carry its manifest.
  bool embeds_bitcode = false;
  bool warns_of_no_kernel = false;
  /// The most threads. Zero for one on each CPU that the process may use.
  unsigned jobs = 0;
  target::BuildOptions build;
  PassDebugging debug;
};

/// Writes no output unless all can be made. Throws a Failure.
void build(const BuildRequest &request);

} // namespace cpudev::compiler
