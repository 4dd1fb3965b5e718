#include "program/selection.hpp"

#include <cerrno>
#include <optional>
#include <system_error>

namespace cpudev::program {
namespace {

constexpr std::uint32_t most_reasons = 16;

/// All that the CPU offers without an opt-in.
target::Target without_amx(const target::Isa &isa) noexcept {
  target::Target target = isa.best_target();
  target.features[target::Feature("amx_tile").row] = false;
  target.features = target::without_unmet_prerequisites(target.features);
  return target;
}

} // namespace

Capability::Capability(const target::Isa &isa) noexcept : offered_(isa.best_target()) {
  if (isa.has("amx_tile") && !os::amx_permitted()) {
    withheld_ = offered_.features & ~without_amx(isa).features;
  }
}

void Capability::require(const target::Target &target) const {
  if (target.architecture != target::Architecture::other &&
      target.architecture != offered_.architecture) {
    fail(CPUDEV_ERROR_UNSUPPORTED_TARGET, target.name(), " is for another architecture");
  }
  if (const target::FeatureSet missing = target.features & ~offered_.features; missing.any()) {
    fail(CPUDEV_ERROR_UNSUPPORTED_TARGET, target.name(), " needs ",
         target::join_names(missing, ", "), ", which this device lacks");
  }
  if ((target.features & withheld_).any()) {
    fail(CPUDEV_ERROR_UNSUPPORTED_TARGET, target.name(),
         " needs amx_tile, which is off until cpudev_device_enable_amx() succeeds");
  }
}

bool Selection::offer(const target::Target &target) {
  capability_.require(target);
  if (has_best_ && !target.outranks(best_)) {
    return false;
  }
  best_ = target;
  has_best_ = true;
  return true;
}

void Selection::note_unfit(std::string_view reason) {
  if (++unfit_ <= most_reasons) {
    reasons_ += concat(unfit_ > 1 ? "; " : "", reason);
  }
}

void Selection::fail_none_fit() const {
  fail(CPUDEV_ERROR_INVALID_BINARY, "no candidate can run: ", reasons_,
       unfit_ > most_reasons ? concat("; and ", unfit_ - most_reasons, " more") : "");
}

std::uint32_t select_target(const target::Isa &isa, std::span<const char *const> targets) {
  Selection selection(isa);
  std::optional<std::uint32_t> selected;
  for (std::uint32_t index = 0; index < targets.size(); ++index) {
    try {
      if (selection.offer(target::Target::parse(targets[index]))) {
        selected = index;
      }
    } catch (const Error &error) {
      selection.note_unfit(error.what());
    }
  }
  if (!selected) {
    selection.fail_none_fit();
  }
  return *selected;
}

void enable_amx(const target::Isa &isa) {
  if (!isa.has("amx_tile")) {
    fail(CPUDEV_ERROR_UNSUPPORTED_FEATURE, "this device lacks amx_tile");
  }
  if (const int error = os::request_amx(); error != 0) {
    fail(CPUDEV_ERROR_SYSTEM, "Linux refused the use of AMX: ",
         error == ENOSPC ? "a thread's alternate signal stack is too small for it"
                         : std::generic_category().message(error));
  }
}

} // namespace cpudev::program
