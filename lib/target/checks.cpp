#include "target/checks.hpp"

#include "support/parse.hpp"
#include "support/text.hpp"

namespace cpudev::target {
namespace {

/// The single checks come first.
constexpr std::pair<std::string_view, Checks> check_names[]{{"bounds", check_bounds},
                                                            {"races", check_races},
                                                            {"barriers", check_barriers},
                                                            {"uninit", check_uninit},
                                                            {"all", all_checks},
                                                            {"1", all_checks},
                                                            {"none", 0},
                                                            {"0", 0}};

bool is_same_but_for_case(char given, char lower) {
  return (given >= 'A' && given <= 'Z' ? given - 'A' + 'a' : given) == lower;
}

} // namespace

std::optional<Checks> parse_checks(std::string_view text) {
  Checks checks = 0;
  for (const std::string_view word : parse::split(text, ',')) {
    const auto *row = std::ranges::find_if(check_names, [&](const auto &any) {
      return std::ranges::equal(parse::trim(word), any.first, is_same_but_for_case);
    });
    if (row == std::end(check_names)) {
      return std::nullopt;
    }
    checks |= row->second;
  }
  return checks;
}

std::string text_of_checks(Checks checks) {
  std::string text;
  for (const auto &[name, flag] : check_names) {
    if (flag != all_checks && (checks & flag) != 0) {
      text += concat(text.empty() ? "" : ",", name);
    }
  }
  return text.empty() ? "none" : text;
}

} // namespace cpudev::target
