#include "program/build_cache.hpp"

#include "os/file_system.hpp"
#include "support/parse.hpp"

#include <cstring>

#include <atomic>

namespace cpudev::program {
namespace {

/// The bytes that this process may store before it looks at the size of the cache again.
constinit std::atomic<std::int64_t> unchecked_room{0};

constexpr std::string_view entry_suffix = ".cpudev";
/// A source's folder is named by its contents. The file always has one name, so that a breakpoint
/// can be set before the program has run.
constexpr std::string_view source_folder_suffix = ".cpudev-source";
constexpr std::string_view source_name = "/program.cl";

/// An entry's file holds, in order: the output; the log; a digest, a path and a NUL for each
/// watched file; these sizes; and a checksum of the key and all of the above.
struct EntrySizes {
  std::uint64_t output;
  std::uint64_t log;
};

bool is_cache_file(std::string_view name) {
  constexpr std::size_t digits = 2 * sizeof(Digest);
  return name.find_first_not_of("0123456789abcdef") == digits &&
         name.substr(digits).starts_with(entry_suffix);
}

void remove_cache_file(const std::string &path) {
  os::remove_file(path);
  if (path.ends_with(source_name)) {
    os::remove_empty_directory(path.substr(0, path.size() - source_name.size()));
  }
}

} // namespace

std::string CacheEntry::encode(const Digest &key) const {
  std::string bytes = output + log;
  for (const WatchedFile &file : watched) {
    bytes += concat(file.contents.view(), file.path, '\0');
  }
  const EntrySizes sizes{output.size(), log.size()};
  bytes.append(reinterpret_cast<const char *>(&sizes), sizeof sizes);
  bytes += key.then(bytes).view();
  return bytes;
}

std::optional<CacheEntry> CacheEntry::decode(std::string_view bytes, const Digest &key) {
  if (bytes.size() < sizeof(EntrySizes) + sizeof(Digest)) {
    return std::nullopt;
  }
  const std::string_view checked = bytes.substr(0, bytes.size() - sizeof(Digest));
  std::string_view rest = checked.substr(0, checked.size() - sizeof(EntrySizes));
  EntrySizes sizes{};
  std::memcpy(&sizes, &checked[rest.size()], sizeof sizes);
  if (!bytes.ends_with(key.then(checked).view()) || sizes.output > rest.size() ||
      sizes.log > rest.size() - sizes.output) {
    return std::nullopt;
  }
  CacheEntry entry;
  entry.output = rest.substr(0, static_cast<std::size_t>(sizes.output));
  entry.log = rest.substr(entry.output.size(), static_cast<std::size_t>(sizes.log));
  rest.remove_prefix(entry.output.size() + entry.log.size());
  while (!rest.empty()) {
    WatchedFile &file = entry.watched.emplace_back();
    rest.remove_prefix(rest.copy(file.contents.bytes.data(), sizeof(Digest)));
    file.path = parse::take_until(rest, '\0');
  }
  return entry;
}

struct BuildCache::File {
  std::string path;
  os::FileFacts facts;
};

std::string BuildCache::path_of(const Digest &key) const {
  return concat(directory_, '/', key.hexadecimal(), entry_suffix);
}

std::optional<CacheEntry> BuildCache::find(const Digest &key) const {
  const std::string path = path_of(key);
  const auto file = is_on() ? os::read_file(path, most_bytes_) : std::nullopt;
  if (!file || !file->facts.is_trusted) {
    return std::nullopt;
  }
  auto entry = CacheEntry::decode(file->bytes, key);
  if (!entry || !std::ranges::all_of(entry->watched, &WatchedFile::is_unchanged)) {
    return std::nullopt;
  }
  os::touch_file(path);
  return entry;
}

bool BuildCache::store(const Digest &key, const CacheEntry &entry) const try {
  const std::string bytes = entry.encode(key);
  if (!is_on() || bytes.size() > most_bytes_) {
    return false;
  }
  os::make_directories(directory_);
  os::replace_file(path_of(key), bytes);
  // Listing the folder for each entry would make a run of builds quadratic.
  if (const auto size = static_cast<std::int64_t>(bytes.size());
      unchecked_room.fetch_sub(size) < size) {
    unchecked_room = static_cast<std::int64_t>(evict_all_but(path_of(key)));
  }
  return true;
} catch (const Error &) {
  return false; // A full or read-only disk costs only time.
}

std::optional<std::string> BuildCache::store_source(std::string_view text) const try {
  if (!is_on() || text.size() > most_bytes_) {
    return std::nullopt;
  }
  const std::string folder =
      concat(directory_, '/', Digest::of(text).hexadecimal(), source_folder_suffix);
  const std::string path = concat(folder, source_name);
  // A debugger warns of a source that is newer than its code.
  if (const auto file = os::read_file(path, most_bytes_); !file || file->bytes != text) {
    os::make_directories(folder);
    os::replace_file(path, text);
  }
  return concat(os::real_path(folder), source_name);
} catch (const Error &) {
  return std::nullopt;
}

std::vector<BuildCache::File> BuildCache::files() const {
  std::vector<File> found;
  for (const std::string &name : os::list_directory(directory_)) {
    std::string path =
        concat(directory_, '/', name, name.ends_with(source_folder_suffix) ? source_name : "");
    if (const auto facts = is_cache_file(name) ? os::examine_file(path) : std::nullopt) {
      found.push_back({std::move(path), *facts});
    }
  }
  return found;
}

std::uint64_t BuildCache::evict_all_but(const std::string &newest) const {
  std::vector<File> all = files();
  // File times are coarse, so the entry just made may tie with others.
  std::ranges::sort(all, std::greater{}, [&](const File &file) {
    return file.path == newest ? UINT64_MAX : file.facts.modified_ns;
  });
  const std::uint64_t margin = most_bytes_ / 32;
  std::uint64_t total = 0;
  std::uint64_t kept = 0;
  for (const File &file : all) {
    total += file.facts.size;
    if (total > most_bytes_ - margin && file.path != newest) {
      remove_cache_file(file.path);
    } else {
      kept = total;
    }
  }
  return std::min(margin, most_bytes_ - std::min(kept, most_bytes_));
}

std::uint64_t BuildCache::entries() const {
  return std::ranges::count_if(files(),
                               [](const File &file) { return file.path.ends_with(entry_suffix); });
}

std::uint64_t BuildCache::bytes() const {
  std::uint64_t total = 0;
  for (const File &file : files()) {
    total += file.facts.size;
  }
  return total;
}

void BuildCache::clear() const {
  for (const File &file : files()) {
    remove_cache_file(file.path);
  }
}

} // namespace cpudev::program
