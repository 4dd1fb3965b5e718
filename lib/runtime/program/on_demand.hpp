// Builds and programs as callers get them, with the means to compile their kernels later.
#pragma once

#include "program/kernel_forms.hpp"

namespace cpudev::program {

/// What a handle to a build stands for.
struct PublicBuild : Build {
  static constexpr Kind kind = Kind::build;

  /// As run_build(). This adds the request's `arguments`.
  PublicBuild(const host::Machine &machine, BuildRequest request, bool is_on_demand);

  /// What a caller may store. For an on-demand build, the first call compiles every kernel, and may
  /// throw.
  const std::string &stored_output() const;

  /// Throws the error of a build that failed.
  Ref<Program> load(const host::Machine &machine) const;

  /// Set if the output is a manifest.
  Ref<ProgramForms> forms;
  bool was_on_demand;
};

/// Makes a program of a library that has just been loaded. It gets its variables, and its kernels
/// can be specialized if it carries a manifest that this library can read.
Ref<Program> with_forms(const host::Machine &machine, Ref<Program> program);

} // namespace cpudev::program
