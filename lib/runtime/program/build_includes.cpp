#include "program/build_includes.hpp"

#include "os/file_system.hpp"
#include "support/limits.hpp"

#include <algorithm>
#include <set>

namespace cpudev::program {
namespace {

/// Checking more than these would take as long as a build.
constexpr std::size_t most_watched = 1 << 16;

/// The included files, and every path at which a new file would shadow one. Nothing if they are too
/// many.
std::optional<std::set<std::string>> places_to_watch(std::span<const std::string> included,
                                                     std::span<const std::string> directories) {
  std::set<std::string> searched(directories.begin(), directories.end());
  searched.insert(".");
  for (const std::string &path : included) {
    if (const std::size_t slash = path.rfind('/'); slash != std::string::npos) {
      searched.insert(path.substr(0, slash));
    }
  }
  std::set<std::string> places(included.begin(), included.end());
  for (std::string_view name : included) {
    // The source may have named the file by any tail of its path.
    for (std::size_t slash = 0; slash != std::string::npos; name.remove_prefix(slash + 1)) {
      for (const std::string &directory : searched) {
        places.insert(concat(directory, '/', name));
      }
      if (places.size() > most_watched) {
        return std::nullopt;
      }
      slash = name.find('/');
    }
  }
  return places;
}

std::optional<os::FileContents> read_include(const std::string &path) {
  return os::read_file(path, limits::build_bytes.most);
}

} // namespace

bool WatchedFile::is_unchanged() const {
  const auto file = read_include(path);
  return contents == (file ? Digest::of(file->bytes) : Digest{});
}

bool is_volatile(std::string_view text) noexcept {
  const auto is_used = [&](const char *name) { return text.find(name) != text.npos; };
  return std::ranges::any_of(
      std::array{"__DATE__", "__TIME__", "__TIMESTAMP__", "__has_include", "__has_embed"}, is_used);
}

std::vector<std::string> parse_prerequisites(std::string_view rule) {
  std::vector<std::string> paths(1);
  const std::size_t colon = rule.find(": ");
  rule.remove_prefix(colon == rule.npos ? rule.size() : colon + 2);
  for (; !rule.empty() && rule[0] != '\n'; rule.remove_prefix(1)) {
    const bool is_escape =
        rule.starts_with("\\ ") || rule.starts_with("\\#") || rule.starts_with("$$");
    if (is_escape || rule.starts_with("\\\n")) {
      rule.remove_prefix(1);
    }
    if (is_escape || (rule[0] != ' ' && rule[0] != '\n')) {
      paths.back() += rule[0];
    } else {
      paths.emplace_back();
    }
  }
  std::erase(paths, "");
  return paths;
}

std::optional<std::vector<WatchedFile>> watch_includes(std::span<const std::string> included,
                                                       std::span<const std::string> directories,
                                                       std::uint64_t started_ns) {
  const auto places = places_to_watch(included, directories);
  const auto exists = [](const std::string &path) { return os::examine_file(path).has_value(); };
  if (!places || !std::ranges::all_of(included, exists)) {
    return std::nullopt;
  }
  std::vector<WatchedFile> watched;
  for (const std::string &path : *places) {
    const auto file = read_include(path);
    // If a file changed during the build, the compiler may have read other contents.
    if (file && (file->facts.changed_ns >= started_ns || is_volatile(file->bytes))) {
      return std::nullopt;
    }
    watched.push_back({path, file ? Digest::of(file->bytes) : Digest{}});
  }
  return watched;
}

} // namespace cpudev::program
