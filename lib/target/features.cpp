#include "target/features.hpp"

#include <algorithm>

namespace cpudev::target {
namespace {

struct Dependency {
  std::size_t feature = 0;
  std::size_t prerequisite = 0;
};

constexpr std::size_t dependency_count = [] {
  std::size_t count = 0;
  for (const FeatureRow &row : feature_table) {
    count += std::ranges::count_if(row.needs, [](auto name) { return name != nullptr; });
  }
  return count;
}();

constexpr auto dependencies = [] {
  std::array<Dependency, dependency_count> all;
  auto *next = all.data();
  for (std::size_t row = 0; row < feature_table.size(); ++row) {
    for (const char *name : feature_table[row].needs) {
      if (name != nullptr) {
        *next++ = {row, feature_row(name, feature_table[row].architecture())};
      }
    }
  }
  return all;
}();

static_assert(std::ranges::all_of(dependencies,
                                  [](Dependency each) { return each.prerequisite < each.feature; }),
              "one pass over the table must meet a feature after all that it needs");

struct LevelFeature {
  std::uint32_t level;
  Feature feature;
};

constexpr LevelFeature level_features[]{
    {1, "sse"},     {1, "sse2"},     {2, "cx16"},     {2, "lahf_lm"},  {2, "popcnt"},  {2, "sse3"},
    {2, "ssse3"},   {2, "sse4_1"},   {2, "sse4_2"},   {3, "avx"},      {3, "avx2"},    {3, "bmi1"},
    {3, "bmi2"},    {3, "f16c"},     {3, "fma"},      {3, "lzcnt"},    {3, "movbe"},   {3, "xsave"},
    {4, "avx512f"}, {4, "avx512bw"}, {4, "avx512cd"}, {4, "avx512dq"}, {4, "avx512vl"}};

} // namespace

FeatureSet with_prerequisites(FeatureSet features) noexcept {
  for (auto each = dependencies.rbegin(); each != dependencies.rend(); ++each) {
    if (features[each->feature]) {
      features[each->prerequisite] = true;
    }
  }
  return features;
}

FeatureSet without_unmet_prerequisites(FeatureSet features) noexcept {
  for (const auto [feature, prerequisite] : dependencies) {
    if (!features[prerequisite]) {
      features[feature] = false;
    }
  }
  return features;
}

FeatureSet prerequisites_of(const FeatureSet &features) noexcept {
  FeatureSet needed;
  for (const auto [feature, prerequisite] : dependencies) {
    if (features[feature]) {
      needed[prerequisite] = true;
    }
  }
  return with_prerequisites(needed);
}

FeatureSet x86_64_level_features(std::uint32_t level) noexcept {
  FeatureSet features;
  for (const LevelFeature &each : level_features) {
    features[each.feature.row] = each.level <= level;
  }
  return features;
}

std::uint32_t x86_64_level(const FeatureSet &features) noexcept {
  for (const LevelFeature &each : level_features) {
    if (!features[each.feature.row]) {
      return each.level - 1;
    }
  }
  return 4;
}

std::string join_names(const FeatureSet &features, std::string_view separator) {
  std::string text;
  for (std::size_t row = 0; row < features.size(); ++row) {
    if (features[row]) {
      text.append(text.empty() ? "" : separator).append(feature_table[row].name);
    }
  }
  return text;
}

} // namespace cpudev::target
