#pragma once

#include "core/program.hpp"

namespace cpudev::opencl {

/// Building, compiling and linking each have their own error codes for these failures.
struct BuildErrors {
  cl_int unavailable;
  cl_int options;
  cl_int failure;
};

/// One run of the compiler.
struct Compilation {
  Compilation(const BuildErrors &of_call, const char *given_options);

  /// Returns false for every flag if the options are invalid, which run() then reports.
  bool has(cpudev_build_flags any_of) const noexcept { return (flags_ & any_of) != 0; }

  /// Leaves the status, the log and the binary in `build`, and returns the call's error code.
  cl_int run(const Device &device, Build &build) const noexcept;

  BuildErrors errors;
  std::string options;
  cl_program_binary_type makes = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
  /// The input is a source with its headers, SPIR-V, or binaries. A lone executable needs no
  /// compiler.
  const char *source = nullptr;
  std::vector<cpudev_build_input> headers;
  std::vector<char> spirv;
  std::vector<std::shared_ptr<const Binary>> inputs;
  /// An executable that has been built before must start its variables afresh.
  bool is_rebuild = false;

private:
  std::uint32_t source_traits() const;
  std::uint32_t link_traits() const;
  std::shared_ptr<const Binary> compile(const Device &device, std::string &log) const;

  cpudev_build_flags flags_ = 0;
};

} // namespace cpudev::opencl
