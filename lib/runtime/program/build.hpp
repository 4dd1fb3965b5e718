// Building from source: from the cache if it has the result, and otherwise by the compiler.
#pragma once

#include "host/machine.hpp"
#include "program/compiler.hpp"
#include "program/program.hpp"

namespace cpudev::program {

/// The immutable result of a build, whether or not it worked.
struct Build {
  /// Throws the error of a build that failed.
  void check_success() const;

  cpudev_status status = CPUDEV_SUCCESS;
  std::string output;
  std::string log;
  bool is_object = false;
  bool is_cached = false;
  bool timed_out = false;
  /// A file that starts with the output. If it is set, loading tries it first. Usually empty.
  std::string file;
};

/// Where the result of a build may come from.
enum class Origin : std::uint8_t { cache, cache_or_compiler };

/// A failed compilation is a Build with an error status, and so is one that `origin` forbids.
/// Throws only if the build could not be tried.
Build run_build(const host::Machine &machine, const BuildRequest &request,
                Origin origin = Origin::cache_or_compiler);

/// Throws the error of a build that failed.
Ref<Program> load_library(const target::Isa &isa, const Build &build);

} // namespace cpudev::program
