#include "value.hpp"

#include "format.hpp"

#include <fmt/core.h>

namespace cli {
namespace {

template <class T> T read(std::string_view bytes) {
  T value{};
  bytes.copy(reinterpret_cast<char *>(&value), sizeof value);
  return value;
}

std::string with_unit(std::uint64_t number, cpudev_unit unit) {
  switch (unit) {
  case CPUDEV_UNIT_BYTES:
    return format_bytes(number);
  case CPUDEV_UNIT_BITS:
    return counted(number, "bit");
  case CPUDEV_UNIT_MEGAHERTZ:
    return number != 0 ? format_frequency(number) : "unknown";
  case CPUDEV_UNIT_NANOSECONDS:
    return fmt::format("{} ns", number);
  case CPUDEV_UNIT_MICROSECONDS:
    return fmt::format("{} us", number);
  case CPUDEV_UNIT_CODE:
    return fmt::format("{:#x}", number);
  default:
    return std::to_string(number);
  }
}

const char *separator(Reader reader) { return reader == Reader::person ? ", " : " "; }

std::string text_of(const Value &value, Reader reader) {
  if (value.is_absent()) {
    return "none";
  }
  switch (value.type.kind) {
  case CPUDEV_VALUE_BOOL:
    return value.number() != 0 ? "true" : "false";
  case CPUDEV_VALUE_ENUM:
  case CPUDEV_VALUE_FLAGS:
    return join(value.names(), separator(reader));
  case CPUDEV_VALUE_STRING:
    return std::string(value.string());
  case CPUDEV_VALUE_HANDLE:
    return fmt::format("{:#x}", value.number());
  case CPUDEV_VALUE_RECORD: {
    std::vector<std::string> fields;
    for (const cpudev_field &field : value.fields()) {
      fields.push_back(fmt::format("{}={}", field.name, text_of(value[field], reader)));
    }
    return join(fields, separator(reader));
  }
  default:
    return with_unit(value.number(),
                     reader == Reader::person ? value.type.unit : cpudev_unit{CPUDEV_UNIT_NONE});
  }
}

} // namespace

std::uint64_t Value::number() const {
  return type.size == sizeof(std::uint64_t) ? read<std::uint64_t>(bytes)
                                            : read<std::uint32_t>(bytes);
}

bool Value::is_absent() const {
  return (type.kind == CPUDEV_VALUE_HANDLE && number() == 0) ||
         (type.unit == CPUDEV_UNIT_INDEX && number() == CPUDEV_NO_INDEX);
}

std::vector<std::string> Value::names() const {
  std::vector<std::string> found;
  std::uint64_t unnamed = number();
  for (const cpudev_enumerator &enumerator : std::span(type.enumerators, type.count)) {
    if (type.kind == CPUDEV_VALUE_ENUM && enumerator.value == unnamed) {
      return {enumerator.name};
    }
    if (type.kind == CPUDEV_VALUE_FLAGS && (unnamed & enumerator.value) != 0) {
      found.emplace_back(enumerator.name);
      unnamed &= ~std::uint64_t{enumerator.value};
    }
  }
  if (unnamed != 0 || type.kind == CPUDEV_VALUE_ENUM) {
    found.push_back(std::to_string(unnamed));
  }
  return found;
}

std::vector<Value> values_of(const cpudev_query &query, std::string_view answer) {
  if (!is_list(query)) {
    return {{*query.type, answer}};
  }
  std::vector<Value> values;
  for (std::size_t at = 0; at < answer.size(); at += query.type->size) {
    values.push_back({*query.type, answer.substr(at, query.type->size)});
  }
  return values;
}

std::vector<std::string> lines_of(const cpudev_query &query, std::string_view answer,
                                  Reader reader) {
  const std::vector<Value> values = values_of(query, answer);
  if (reader == Reader::person && query.type->unit == CPUDEV_UNIT_CPU) {
    std::vector<std::uint32_t> cpus;
    cpus.reserve(values.size());
    for (const Value &value : values) {
      cpus.push_back(static_cast<std::uint32_t>(value.number()));
    }
    return {format_ranges(cpus)};
  }
  std::vector<std::string> texts;
  texts.reserve(values.size());
  for (const Value &value : values) {
    texts.push_back(text_of(value, reader));
  }
  if (query.type->kind == CPUDEV_VALUE_RECORD && !texts.empty()) {
    return texts;
  }
  return {join(texts, separator(reader))};
}

} // namespace cli
