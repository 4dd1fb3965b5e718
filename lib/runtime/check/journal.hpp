// Where reports go: standard error, which shows each place once, and the log.
#pragma once

#include "check/report.hpp"
#include "host/check_settings.hpp"

namespace cpudev::check {

/// Call it once, before any launch. The settings must last for good.
void use_settings(const host::CheckSettings &chosen) noexcept;
/// Null until then.
const host::CheckSettings *settings() noexcept;

/// Repeats in later launches are summed up when the process ends.
void deliver(const Report &report);

/// Tells once that CPUDEV_CHECK does not reach this kernel.
void note_unchecked(std::string_view kernel) noexcept;

} // namespace cpudev::check
