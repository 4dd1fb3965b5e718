// Targets: their grammar, spelling and rank. docs/reference/targets.md describes all three.
#pragma once

#include "target/features.hpp"

namespace cpudev::target {

/// What a piece of code needs of a CPU.
struct Target {
  /// `other` stands for native_cpu, which any CPU runs.
  Architecture architecture = Architecture::other;
  /// Includes the base's features, and all that any of them needs.
  FeatureSet features;

  /// Throws CPUDEV_ERROR_UNSUPPORTED_TARGET unless we know the base and every feature.
  static Target parse(std::string_view text);

  /// The one spelling that all equal targets share.
  std::string name() const;

  /// Whether this one is to be chosen over `rival`, if both can run.
  bool outranks(const Target &rival) const noexcept;

  bool operator==(const Target &) const = default;
};

/// The name of the architecture's lowest target.
std::string_view base_name(Architecture architecture) noexcept;

} // namespace cpudev::target
