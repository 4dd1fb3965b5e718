#pragma once

#include <concepts>
#include <string>
#include <string_view>

namespace cpudev {

inline void append(std::string &text, std::string_view part) { text += part; }
inline void append(std::string &text, char part) { text += part; }
inline void append(std::string &text, std::integral auto part) { text += std::to_string(part); }

/// Joins strings and integers. Unlike a stream, it does not depend on the locale.
template <class... Parts> std::string concat(const Parts &...parts) {
  std::string text;
  (append(text, parts), ...);
  return text;
}

} // namespace cpudev
