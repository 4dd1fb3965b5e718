#include "format.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cli {

std::string format_bytes(std::uint64_t bytes) {
  static constexpr const char *units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  auto amount = static_cast<double>(bytes);
  std::size_t unit = 0;
  while (amount >= 1024) {
    amount /= 1024;
    ++unit;
  }
  return fmt::format("{:.{}g} {}", amount, amount < 999 ? 3 : 4, units[unit]);
}

std::string format_frequency(std::uint64_t megahertz) {
  return megahertz < 1000 ? fmt::format("{} MHz", megahertz)
                          : fmt::format("{:.3g} GHz", static_cast<double>(megahertz) / 1000);
}

std::string format_ranges(std::vector<std::uint32_t> numbers, std::size_t width) {
  std::ranges::sort(numbers);
  std::vector<std::string> ranges;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) {
      ++last;
    }
    ranges.push_back(first == last ? fmt::format("{}", numbers[first])
                                   : fmt::format("{}-{}", numbers[first], numbers[last]));
  }
  std::string text = join(ranges, ",");
  if (text.size() > width && ranges.size() > 2) {
    const std::string ending = ",...," + ranges.back();
    const std::size_t room =
        std::max(width - std::min(width, ending.size()), ranges.front().size());
    text.resize(text.rfind(',', room));
    text += ending;
  }
  return text;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string join(const std::vector<std::string> &parts, std::string_view separator) {
  std::string text;
  for (const std::string &part : parts) {
    if (!text.empty() && !part.empty()) {
      text += separator;
    }
    text += part;
  }
  return text;
}

} // namespace cli
