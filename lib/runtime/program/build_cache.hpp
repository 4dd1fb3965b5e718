// The results of earlier builds, one to a file. Any number of processes share them without locks.
#pragma once

#include "host/machine.hpp"
#include "program/build_includes.hpp"

namespace cpudev::program {

struct CacheEntry {
  /// Nothing unless `bytes` is exactly what encode() made with this key.
  static std::optional<CacheEntry> decode(std::string_view bytes, const Digest &key);
  /// The result starts with the output, so the file of a kernel library's entry can itself be
  /// loaded.
  std::string encode(const Digest &key) const;

  bool operator==(const CacheEntry &) const = default;

  std::string output;
  std::string log;
  std::vector<WatchedFile> watched;
};

class BuildCache {
public:
  explicit BuildCache(const host::Machine &machine)
      : directory_(machine.build_paths().cache), most_bytes_(machine.settings.cache_bytes) {}

  /// Nothing if the entry is missing, damaged or stale, or another user could have written it.
  std::optional<CacheEntry> find(const Digest &key) const;

  /// Evicts the least recently used entries to make room. Returns false if the entry was not
  /// stored.
  bool store(const Digest &key, const CacheEntry &entry) const;

  /// Keeps a source in a file that is evicted as an entry is. Returns its absolute path, or nothing
  /// if it was not stored.
  std::optional<std::string> store_source(std::string_view text) const;

  std::string path_of(const Digest &key) const;

  std::uint64_t entries() const;
  std::uint64_t bytes() const;
  void clear() const;

private:
  struct File;

  bool is_on() const noexcept { return !directory_.empty() && most_bytes_ != 0; }
  /// The entries, the sources and the writers' temporary files. Other programs' files are left out.
  std::vector<File> files() const;
  /// Evicts until there is a margin under the limit, and returns the margin's size.
  std::uint64_t evict_all_but(const std::string &newest) const;

  const std::string &directory_;
  std::uint64_t most_bytes_;
};

} // namespace cpudev::program
