#include "program/digest.hpp"

#include <bit>

// Inlined, so that a program that never builds does not pay for loading another library.
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace cpudev::program {

Digest Digest::of(std::string_view data) noexcept {
  return std::bit_cast<Digest>(XXH3_128bits(data.data(), data.size()));
}

Digest Digest::then(std::string_view data) const noexcept {
  const std::array both{*this, of(data)};
  return of({reinterpret_cast<const char *>(both.data()), sizeof both});
}

std::string Digest::hexadecimal() const {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (const char byte : bytes) {
    text += {digits[(byte >> 4) & 15], digits[byte & 15]};
  }
  return text;
}

} // namespace cpudev::program
