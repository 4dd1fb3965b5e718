#pragma once

#include "support/text.hpp"

#include <algorithm>
#include <bit>

namespace cpudev {

/// The length of the UTF-8 sequence that `text` starts with, or 0 if it is malformed.
inline std::size_t utf8_sequence_length(std::string_view text) noexcept {
  constexpr char32_t least_of_length[] = {0, 0, 0x80, 0x800, 0x10000};
  const auto length =
      static_cast<std::size_t>(std::countl_one(static_cast<unsigned char>(text[0])));
  if (length == 0) {
    return 1;
  }
  if (length == 1 || length > std::min<std::size_t>(4, text.size())) {
    return 0;
  }
  char32_t code = static_cast<unsigned char>(text[0]) & (0x7fU >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if ((byte & 0xc0) != 0x80) {
      return 0;
    }
    code = code << 6 | (byte & 0x3f);
  }
  const bool is_surrogate = code >= 0xd800 && code < 0xe000;
  return code >= least_of_length[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

/// For the inside of a JSON string. Bytes that are not UTF-8 become replacement characters.
inline std::string escaped_for_json(std::string_view name) {
  std::string text;
  while (!name.empty()) {
    const std::size_t length = utf8_sequence_length(name);
    const auto byte = static_cast<unsigned char>(name[0]);
    if (length == 0) {
      text += "\\ufffd";
    } else if (byte < ' ' || byte == '"' || byte == '\\') {
      text += concat("\\u00", byte / 16, "0123456789abcdef"[byte % 16]);
    } else {
      text += name.substr(0, length);
    }
    name.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return text;
}

} // namespace cpudev
