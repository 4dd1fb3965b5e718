// Choosing among targets.
#pragma once

#include "support/error.hpp"
#include "target/isa.hpp"

#include <span>

namespace cpudev::program {

/// What this process can run at the moment.
class Capability {
public:
  explicit Capability(const target::Isa &isa) noexcept;

  /// Throws CPUDEV_ERROR_UNSUPPORTED_TARGET, saying what is missing, unless `target` can run.
  void require(const target::Target &target) const;

private:
  target::Target offered_;
  /// What the CPU has, but Linux does not yet let us use.
  target::FeatureSet withheld_;
};

/// Keeps the best of a series of candidates, and the reasons why others cannot run.
class Selection {
public:
  explicit Selection(const target::Isa &isa) noexcept : capability_(isa) {}

  /// Whether `target` is the best so far. Throws as Capability::require().
  bool offer(const target::Target &target);

  void note_unfit(std::string_view reason);

  /// Throws CPUDEV_ERROR_INVALID_BINARY with the reasons noted.
  [[noreturn]] void fail_none_fit() const;

  /// Valid once offer() has returned true.
  const target::Target &best() const noexcept { return best_; }

private:
  Capability capability_;
  target::Target best_;
  bool has_best_ = false;
  std::string reasons_;
  std::uint32_t unfit_ = 0;
};

std::uint32_t select_target(const target::Isa &isa, std::span<const char *const> targets);

void enable_amx(const target::Isa &isa);

} // namespace cpudev::program
