// Building from source: from the cache if it has the result, and otherwise by the compiler.
#pragma once

#include "host/machine.hpp"
#include "program/compiler.hpp"
#include "program/program.hpp"

namespace cpudev::program {

/// The immutable result of a build, whether or not it worked.
struct Build {
  static constexpr Kind kind = Kind::build;

  cpudev_status status = CPUDEV_SUCCESS;
  std::string output;
  std::string log;
  bool is_object = false;
  bool is_cached = false;
  /// A file that starts with the output. If it is set, loading tries it first. Usually empty.
  std::string file;
};

/// A failed compilation is a Build with an error status. Throws only if the build could not be
/// tried.
Build build(const host::Machine &machine, const BuildRequest &request);

/// Throws the error of a build that failed.
Ref<Program> load_build(const target::Isa &isa, const Build &build);

} // namespace cpudev::program
