// Which work-items share a vector, as the option --layout names it. The compiler's
// workgroup/layouts.hpp defines the kinds.
#pragma once

#include "support/parse.hpp"
#include "support/text.hpp"

namespace cpudev::target {

struct Layout {
  enum class Kind : std::uint8_t { rows, flat, joined, fused };
  static constexpr std::string_view kind_names[]{"rows", "flat", "joined", "fused"};

  /// Reads "KIND" or "KIND:AXIS".
  static std::optional<Layout> parse(std::string_view text) {
    const auto *name = std::ranges::find(kind_names, parse::take_until(text, ':'));
    const std::uint64_t axis = text.empty() ? 0 : parse::number(text).value_or(3);
    if (name == std::end(kind_names) || axis > 2) {
      return std::nullopt;
    }
    return Layout{static_cast<Kind>(name - kind_names), static_cast<unsigned>(axis)};
  }

  std::string text() const { return concat(kind_names[static_cast<int>(kind)], ':', axis); }

  Kind kind = Kind::rows;
  unsigned axis = 0;
};

} // namespace cpudev::target
