#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace cpudev::opencl {

/// The parts of `text` between any of the separators, without the empty ones.
inline std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    const size_t length = std::min(text.find_first_of(separators), text.size());
    if (length != 0) {
      parts.emplace_back(text.substr(0, length));
    }
    text.remove_prefix(std::min(length + 1, text.size()));
  }
  return parts;
}

} // namespace cpudev::opencl
