// The files on which the result of a build depends.
#pragma once

#include "program/digest.hpp"

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace cpudev::program {

struct WatchedFile {
  std::string path;
  /// All zero if there was no such file.
  Digest contents;

  bool is_unchanged() const;
  bool operator==(const WatchedFile &) const = default;
};

/// Whether a text may compile differently next time even if its includes are unchanged.
bool is_volatile(std::string_view text) noexcept;

/// The prerequisites of the first rule in a dependency file, as Clang writes one.
std::vector<std::string> parse_prerequisites(std::string_view rule);

/// The files included by a compiler that started at `started_ns`, and the paths at which a new file
/// would shadow one of them. Nothing if watching them could miss a stale result.
std::optional<std::vector<WatchedFile>> watch_includes(std::span<const std::string> included,
                                                       std::span<const std::string> directories,
                                                       std::uint64_t started_ns);

} // namespace cpudev::program
