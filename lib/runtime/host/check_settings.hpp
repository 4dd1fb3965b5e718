#pragma once

#include "support/error.hpp"
#include "support/settings.hpp"
#include "target/checks.hpp"

namespace cpudev::host {

/// The settings of checked mode.
struct CheckSettings {
  explicit CheckSettings(const SettingReader &read)
      : reports_equal_stores(read.choice("CPUDEV_CHECK_EQUAL_STORES", {"ignore", "report"}) != 0),
        log(read.text("CPUDEV_CHECK_LOG")) {
    const std::string list = read.text("CPUDEV_CHECK");
    const std::optional<target::Checks> parsed = target::parse_checks(list.empty() ? "0" : list);
    if (!parsed) {
      fail(CPUDEV_ERROR_INVALID_SETTING, "CPUDEV_CHECK is \"", list.substr(0, 200),
           "\"; it must be ", target::checks_in_words);
    }
    checks = *parsed;
  }

  /// For every kernel that is built without checks of its own.
  target::Checks checks = 0;
  bool reports_equal_stores;
  /// The file that gets each report as a line of JSON. Usually empty.
  std::string log;
};

} // namespace cpudev::host
