// Any query's answer, read by the type that the library describes.
#pragma once

#include "device.hpp"

namespace cli {

/// One value. It points into an answer.
struct Value {
  const cpudev_value_type &type;
  std::string_view bytes;

  /// For every kind but strings and records.
  std::uint64_t number() const;
  std::string_view string() const { return bytes.substr(0, bytes.find('\0')); }

  /// An index or a handle that names nothing.
  bool is_absent() const;

  /// An enum's name, or those of the flags that are set. A value that has none is given in digits.
  std::vector<std::string> names() const;

  std::span<const cpudev_field> fields() const { return {type.fields, type.count}; }
  Value operator[](const cpudev_field &field) const {
    return {*field.type, bytes.substr(field.offset, field.type->size)};
  }
};

inline bool is_list(const cpudev_query &query) {
  return (query.flags & CPUDEV_QUERY_LIST) != 0 && query.type->kind != CPUDEV_VALUE_STRING;
}

/// The elements of a list, or else the one value.
std::vector<Value> values_of(const cpudev_query &query, std::string_view answer);

/// People get units and ranges of CPUs; scripts get bare numbers.
enum class Reader : bool { person, script };

/// One line for each record of a list of records, and one line for anything else.
std::vector<std::string> lines_of(const cpudev_query &query, std::string_view answer,
                                  Reader reader);

} // namespace cli
