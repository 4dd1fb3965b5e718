// The instruction set that this process may use. To get the host's:
//
//   Isa::from(os::capture_cpu_report()).lowered_to(text_of_CPUDEV_MAX_ISA)
#pragma once

#include "target/cpu_identity.hpp"
#include "target/target.hpp"

namespace cpudev::target {

enum class Element : std::uint8_t { int8, int16, int32, int64, float16, float32, float64 };

struct Isa {
  Architecture architecture = Architecture::other;
  /// Those that the CPU has and the OS has enabled. AMX is here even before the host opts in.
  FeatureSet features;
  /// The length of an SVE vector; 0 without SVE.
  std::uint32_t sve_bytes = 0;
  CpuIdentity identity;

  static Isa from(const os::CpuReport &report);

  /// Without the features that the target `ceiling` lacks; empty text lowers nothing. Throws
  /// CPUDEV_ERROR_INVALID_SETTING, naming CPUDEV_MAX_ISA, unless it is a target of this
  /// architecture.
  Isa lowered_to(std::string_view ceiling) const;

  /// Such as has("amx_int8"), has("amx_bf16") and has("amx_fp16").
  bool has(Feature feature) const noexcept { return features[feature.row]; }

  /// Separated by single spaces.
  std::string feature_names() const;

  /// 1 to 4; 0 off x86-64.
  std::uint32_t x86_64_level() const noexcept;

  /// The bytes of the widest register that computes on such elements. That is one element where we
  /// know of no vectors, and 0 for float16 without hardware support.
  std::uint32_t vector_bytes(Element element) const noexcept;

  /// The same, in elements.
  std::uint32_t vector_width(Element element) const noexcept;

  bool has_fma() const noexcept { return has("fma") || has("fma4") || has("fp"); }
  bool has_half() const noexcept { return has("avx512_fp16") || has("asimdhp"); }
  bool has_bfloat16() const noexcept { return has("avx512_bf16") || has("bf16"); }

  /// The target that names every feature: "x86-64-v3+sse4a+adx+...".
  Target best_target() const noexcept;

  /// The target that code for this CPU is built for unless another is named. It has only the
  /// features that such code gains from, so that other CPUs and emulators can run it too.
  Target build_target() const;

  /// The best target that is a base alone: "x86-64-v3", "aarch64" or "native_cpu".
  std::string best_base_name() const;
};

} // namespace cpudev::target
