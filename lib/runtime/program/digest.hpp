#pragma once

#include <array>
#include <string>
#include <string_view>

namespace cpudev::program {

/// A 128-bit hash. It guards against accidents, not against forgery.
struct Digest {
  static Digest of(std::string_view data) noexcept;

  /// The digest of this one's data followed by `data`. The boundary between the two affects it.
  Digest then(std::string_view data) const noexcept;

  std::string_view view() const noexcept { return {bytes.data(), bytes.size()}; }
  std::string hexadecimal() const;
  bool operator==(const Digest &) const = default;

  std::array<char, 16> bytes{};
};

} // namespace cpudev::program
