// Compiling the kernels of a manifest, through the build cache.
#pragma once

#include "os/lazy.hpp"
#include "program/build.hpp"
#include "program/form.hpp"
#include "target/launch_shape.hpp"
#include "target/manifest.hpp"

#include <unordered_map>

namespace cpudev::program {

struct LoadedForm {
  Form form;
  /// Keeps the entry mapped, unless it is in the program's own library.
  Ref<Program> library;
};

/// It needs no file but the compiler, and any number of threads may use it at once.
class FormCompiler {
public:
  FormCompiler(const host::Machine &machine, target::Manifest manifest);

  const host::Machine &machine() const noexcept { return machine_; }
  const target::Manifest &manifest() const noexcept { return manifest_; }

  /// A kernel library with the manifest, and code for every kernel as the settings ask. The first
  /// call builds it. Throws if that fails.
  const Build &complete_build() const;
  /// Whether generic() needs no compiler.
  bool is_complete() const noexcept { return is_complete_.load(std::memory_order_acquire); }

  /// Throws if it cannot be compiled.
  LoadedForm generic(const std::string &kernel) const;

  /// Nothing if the form cannot be had from `origin`, for whatever reason.
  std::optional<LoadedForm> specialized(const std::string &kernel, const target::LaunchShape &shape,
                                        Origin origin) const noexcept;

private:
  BuildRequest request_with(std::vector<std::string> arguments) const;
  Build build_form(const std::string &kernel, std::vector<std::string> arguments,
                   Origin origin) const;

  const host::Machine &machine_;
  target::Manifest manifest_;
  /// For each kernel, the compile that timed out, if one has. Its other forms would take as long,
  /// so from then on they come only from the cache.
  std::unordered_map<std::string_view, os::Lazy<Build>> timeouts_;
  os::Lazy<Build> complete_build_;
  os::Lazy<Ref<Program>> complete_library_;
  mutable std::atomic<bool> is_complete_{false};
};

} // namespace cpudev::program
