// Taking text apart, the same way in every locale.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace cpudev::parse {

inline std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  return first == text.npos ? "" : text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

/// Removes and returns what comes before the first `separator`, or all of `text` if it has none.
inline std::string_view take_until(std::string_view &text, char separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(head.size() < text.size() ? head.size() + 1 : head.size());
  return head;
}

/// Keeps empty pieces, so there is always one more piece than there are separators.
inline std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  while (text.find(separator) != text.npos) {
    pieces.push_back(take_until(text, separator));
  }
  pieces.push_back(text);
  return pieces;
}

/// Nothing unless all of `text`, but for blanks around it, is a number that fits.
inline std::optional<std::uint64_t> number(std::string_view text, int base = 10) {
  text = trim(text);
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  return error == std::errc{} && end == text.end() ? std::optional(value) : std::nullopt;
}

/// The whole number that follows `key` at the start of a line, as in "MemAvailable:  512 kB".
inline std::optional<std::uint64_t> keyed_number(std::string_view text, std::string_view key) {
  while (!text.empty()) {
    std::string_view line = take_until(text, '\n');
    if (line.starts_with(key) && line.find_first_of(" \t:", key.size()) == key.size()) {
      line.remove_prefix(std::min(line.find_first_not_of(" \t:", key.size()), line.size()));
      return number(line.substr(0, line.find_first_of(" \t.")));
    }
  }
  return std::nullopt;
}

} // namespace cpudev::parse
