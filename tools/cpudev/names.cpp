#include "names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <optional>

namespace cli {
namespace {

/// Insertions, deletions, replacements, and swaps of neighbours.
std::size_t edits_between(std::string_view one, std::string_view other) {
  std::vector<std::size_t> row(other.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= one.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= other.size(); ++j) {
      const std::size_t replacing = above[j - 1] + (one[i - 1] == other[j - 1] ? 0 : 1);
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, replacing});
      if (i > 1 && j > 1 && one[i - 1] == other[j - 2] && one[i - 2] == other[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

/// A lower score is a closer match. Nothing if `typed` is neither a misspelling of `name` nor a
/// part of it.
std::optional<std::size_t> remoteness(std::string_view typed, std::string_view name) {
  if (typed.empty() || typed.size() > 2 * name.size()) {
    return std::nullopt;
  }
  const std::size_t edits = edits_between(typed, name);
  if (typed.size() > 2 && name.find(typed) != name.npos) {
    return edits;
  }
  // One wrong letter counts as much as four that were left off.
  return edits <= std::max(typed.size(), name.size()) / 2 ? std::optional(4 * edits) : std::nullopt;
}

} // namespace

std::string normalized(std::string_view name) {
  constexpr std::string_view blanks = " \t\r\n";
  name.remove_prefix(std::min(name.find_first_not_of(blanks), name.size()));
  std::string result(name.substr(0, name.find_last_not_of(blanks) + 1));
  for (char &letter : result) {
    letter =
        static_cast<char>(letter == '-' ? '_' : std::tolower(static_cast<unsigned char>(letter)));
  }
  return result;
}

std::string unknown_name(std::string_view what, std::string_view name,
                         const std::vector<std::string> &known) {
  const std::string typed = normalized(name);
  std::string suggestion;
  std::size_t least = SIZE_MAX;
  for (const std::string &candidate : known) {
    if (const auto score = remoteness(typed, normalized(candidate)); score && *score < least) {
      least = *score;
      suggestion = fmt::format("; did you mean '{}'?", candidate);
    }
  }
  return fmt::format("unknown {} '{}'{}", what, name, suggestion);
}

} // namespace cli
