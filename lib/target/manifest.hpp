// All that the library needs to answer queries about a program's kernels, and to have any form of
// one compiled later. cpudev-cc writes it, alone or in a note of a kernel library.
#pragma once

#include "target/signature.hpp"
#include "target/variables.hpp"

#include <optional>
#include <string_view>

namespace cpudev::target {

struct ManifestKernel {
  Signature signature;
  /// Estimates. Each form's own record has the bytes that it needs.
  std::uint64_t local_memory_size = 0;
  std::uint64_t stack_size = 0;
  std::uint32_t item_memory_size = 0;
  /// Roughly how many the compiler will work on.
  std::uint64_t instructions = 0;
  /// False only if the kernel cannot tell how its work-items are grouped.
  bool sees_groups = true;
};

struct Manifest {
  /// Whether `bytes` begins as a manifest of any version does.
  static bool has_heading(std::string_view bytes) noexcept;
  /// Nothing if `bytes` is damaged, or another version's.
  static std::optional<Manifest> decode(std::string_view bytes);
  std::string encode() const;

  /// The macros of the source were those of this target, so every form is compiled for it.
  std::string target;
  /// The build options that act after the front end.
  std::string options;
  /// The code of the library that carries this manifest is unoptimised, and is meant to run only
  /// if no other can be compiled.
  bool has_fallback_code = false;
  std::vector<ManifestKernel> kernels;
  /// The whole program, as `cpudev-cc -c` writes one.
  std::string object;
  Variables variables;
};

} // namespace cpudev::target
