#include "support/settings.hpp"

#include "support/parse.hpp"

#include <algorithm>

namespace cpudev {
namespace {

template <class... Parts>
[[noreturn]] void reject(const char *name, std::string_view value, const Parts &...wanted) {
  constexpr std::size_t most_shown = 200;
  fail(CPUDEV_ERROR_INVALID_SETTING, name, " is \"", value.substr(0, most_shown),
       value.size() > most_shown ? "..." : "", "\"; it must be ", wanted...);
}

bool equals_in_any_case(std::string_view text, std::string_view lower) {
  return std::ranges::equal(text, lower, [](char a, char b) { return (a | 0x20) == b; });
}

} // namespace

std::optional<CpuList> CpuList::parse(std::string_view text) {
  CpuList list;
  for (const std::string_view item : parse::split(text, ',')) {
    const auto range_and_stride = parse::split(item, ':');
    const auto ends = parse::split(range_and_stride.front(), '-');
    const auto first = parse::number(ends.front());
    const auto last = parse::number(ends.back());
    const auto stride = parse::number(range_and_stride.size() > 1 ? range_and_stride[1] : "1");
    if (ends.size() > 2 || range_and_stride.size() > ends.size() || !first || !last || !stride ||
        *first > *last || *stride == 0) {
      return std::nullopt;
    }
    list.ranges_.push_back({*first, *last, *stride});
  }
  return list;
}

std::string CpuList::format(const std::vector<std::uint32_t> &cpus) {
  std::string text;
  for (std::size_t first = 0, last = 0; first < cpus.size(); first = ++last) {
    while (last + 1 < cpus.size() && cpus[last + 1] == cpus[last] + 1) {
      ++last;
    }
    text += concat(first != 0 ? "," : "", cpus[first]);
    if (last != first) {
      text += concat('-', cpus[last]);
    }
  }
  return text;
}

bool CpuList::contains(std::uint32_t cpu) const noexcept {
  return std::ranges::any_of(ranges_, [cpu](const Range &range) {
    return range.first <= cpu && cpu <= range.last && (cpu - range.first) % range.stride == 0;
  });
}

std::size_t CpuList::count(std::string_view text) {
  const CpuList list = parse(text).value_or(CpuList{});
  std::size_t count = 0;
  for (const Range &range : list.ranges_) {
    count += static_cast<std::size_t>((range.last - range.first) / range.stride + 1);
  }
  return count;
}

std::string SettingReader::text(const char *name) const {
  const char *value = environment_(name);
  return std::string(parse::trim(value != nullptr ? value : ""));
}

std::optional<std::uint32_t> SettingReader::number(const char *name, std::uint64_t least,
                                                   std::uint64_t most) const {
  const std::string value = text(name);
  if (value.empty()) {
    return std::nullopt;
  }
  const auto parsed = parse::number(value);
  if (!parsed || *parsed < least || *parsed > most) {
    reject(name, value, "a whole number from ", least, " to ", most);
  }
  return static_cast<std::uint32_t>(*parsed);
}

std::optional<std::uint32_t> SettingReader::number_among(const char *name,
                                                         std::span<const std::uint32_t> numbers,
                                                         const char *in_words) const {
  const std::string value = text(name);
  if (value.empty()) {
    return std::nullopt;
  }
  const auto found = std::ranges::find(numbers, parse::number(value).value_or(UINT64_MAX));
  if (found == numbers.end()) {
    reject(name, value, in_words);
  }
  return *found;
}

std::optional<CpuList> SettingReader::cpu_list(const char *name) const {
  const std::string value = text(name);
  if (value.empty()) {
    return std::nullopt;
  }
  auto list = CpuList::parse(value);
  if (!list) {
    reject(name, value, "a list of CPU numbers, such as 0-3,8,16-31:2");
  }
  return list;
}

std::size_t SettingReader::choice(const char *name,
                                  std::initializer_list<std::string_view> words) const {
  const std::string value = text(name);
  const auto *found = value.empty() ? words.begin() : std::ranges::find(words, value);
  if (found == words.end()) {
    std::string wanted;
    for (const std::string_view word : words) {
      wanted += concat(wanted.empty() ? "" : word == *std::rbegin(words) ? " or " : ", ", word);
    }
    reject(name, value, wanted);
  }
  return found - words.begin();
}

bool SettingReader::any_set(std::initializer_list<const char *> names) const {
  return std::ranges::any_of(names, [this](const char *name) { return !text(name).empty(); });
}

std::string SettingReader::cache_directory() const {
  if (std::string own = text("CPUDEV_CACHE_DIR"); !own.empty()) {
    return own;
  }
  // The XDG specification says to ignore a relative path.
  if (const std::string shared = text("XDG_CACHE_HOME"); shared.starts_with('/')) {
    return shared + "/cpudev";
  }
  const std::string home = text("HOME");
  return home.starts_with('/') ? home + "/.cache/cpudev" : "";
}

const char *SettingReader::openmp_binding() const {
  for (const char *name : {"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY"}) {
    const std::string value = text(name);
    if (equals_in_any_case(value, "false")) {
      break;
    }
    if (!value.empty()) {
      return name;
    }
  }
  return nullptr;
}

} // namespace cpudev
