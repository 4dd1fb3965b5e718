#include "target/target.hpp"

#include "support/error.hpp"

#include <algorithm>
#include <tuple>

namespace cpudev::target {
namespace {

constexpr std::size_t longest_target = 4096;

/// Removes case, punctuation and blanks, in which the usual spellings of a name differ.
std::string fold(std::string_view name) {
  std::string folded;
  for (const char letter : name) {
    if (std::string_view("-_. \t\r\n").find(letter) == std::string_view::npos) {
      folded += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
  }
  return folded;
}

FeatureSet only(Feature feature) { return FeatureSet().set(feature.row); }

FeatureSet base_features(Architecture architecture, std::uint32_t level) {
  return architecture == Architecture::aarch64 ? only("fp") | only("asimd")
                                               : x86_64_level_features(level);
}

Target parse_base(std::string_view text) {
  const std::string base = fold(text);
  if (base == "nativecpu") {
    return {};
  }
  if (base == "aarch64" || base == "arm64" || base == "armv8a") {
    return {Architecture::aarch64, base_features(Architecture::aarch64, 0)};
  }
  for (const std::string_view stem : {"x8664", "amd64", "x64"}) {
    for (std::uint32_t level = 1; level <= 4 && base.starts_with(stem); ++level) {
      if (base == stem || base == concat(stem, 'v', level)) {
        return {Architecture::x86_64, x86_64_level_features(level)};
      }
    }
  }
  fail(CPUDEV_ERROR_UNSUPPORTED_TARGET, '"', text,
       "\" is not a CPU target; those start with x86-64, x86-64-v2, x86-64-v3, x86-64-v4, "
       "aarch64 or native_cpu");
}

std::size_t parse_feature(std::string_view text, Architecture architecture) {
  const std::string wanted = fold(text);
  const auto *found = std::ranges::find_if(feature_table, [&](const FeatureRow &row) {
    return row.architecture() == architecture && !wanted.empty() &&
           (fold(row.name) == wanted || fold(row.alias) == wanted);
  });
  if (found == feature_table.end()) {
    fail(CPUDEV_ERROR_UNSUPPORTED_TARGET, '"', text, "\" is not a known feature of ",
         base_name(architecture));
  }
  return found - feature_table.begin();
}

/// Rises with the generation of vector instructions, which matters more than any other feature.
std::uint32_t vector_tier(const FeatureSet &features) noexcept {
  constexpr Feature tiers[]{"avx", "avx2", "avx512f", "sve", "sve2"};
  return static_cast<std::uint32_t>(
      std::ranges::count_if(tiers, [&](Feature tier) { return features[tier.row]; }));
}

} // namespace

std::string_view base_name(Architecture architecture) noexcept {
  constexpr std::array<std::string_view, 3> names{"native_cpu", "x86-64", "aarch64"};
  return names[static_cast<std::size_t>(architecture)];
}

Target Target::parse(std::string_view text) {
  if (text.size() > longest_target) {
    fail(CPUDEV_ERROR_UNSUPPORTED_TARGET, "a target of ", text.size(),
         " characters is past the limit of ", longest_target);
  }
  std::size_t end = text.find('+');
  Target target = parse_base(text.substr(0, end));
  while (end != std::string_view::npos) {
    text.remove_prefix(end + 1);
    end = text.find('+');
    target.features.set(parse_feature(text.substr(0, end), target.architecture));
  }
  target.features = with_prerequisites(target.features);
  return target;
}

std::string Target::name() const {
  const std::uint32_t level = x86_64_level(features);
  // amx_tile is always spelt out, because it is the feature that the host must opt in to.
  const FeatureSet implied =
      base_features(architecture, level) | (prerequisites_of(features) & ~only("amx_tile"));
  const std::string extras = join_names(features & ~implied, "+");
  return concat(base_name(architecture), level > 1 ? concat("-v", level) : "",
                extras.empty() ? "" : "+", extras);
}

bool Target::outranks(const Target &rival) const noexcept {
  const auto rank = [](const Target &target) {
    return std::tuple(x86_64_level(target.features), vector_tier(target.features));
  };
  if (rank(*this) != rank(rival)) {
    return rank(*this) > rank(rival);
  }
  for (std::size_t row = features.size(); row-- > 0;) {
    if (features[row] != rival.features[row]) {
      return features[row];
    }
  }
  return false;
}

} // namespace cpudev::target
