// After the heading, each field is a decimal number and a NUL. For a string or a list, that is its
// length, and its bytes or elements follow.
#include "target/manifest.hpp"

#include "support/parse.hpp"
#include "support/text.hpp"

#include <limits>

namespace cpudev::target {
namespace {

/// Its number changes with the fields below and with their meaning.
constexpr std::string_view manifest_heading = "cpudev manifest 1\n";

/// Calls `visit` with the stored fields of a struct, which may be const.
template <class Record, class Visit> void visit_fields(Record &record, Visit &visit) {
  using Plain = std::remove_const_t<Record>;
  if constexpr (std::same_as<Plain, Parameter>) {
    visit(record.kind, record.offset, record.size, record.scalar, record.lanes,
          record.address_space, record.qualifiers, record.name, record.type_name,
          record.element_size);
  } else if constexpr (std::same_as<Plain, Signature>) {
    auto &[x, y, z] = record.required_group_size;
    visit(record.name, record.parameters, record.attributes, record.argument_size, x, y, z,
          record.sub_group_size, record.required_sub_group_size, record.required_sub_group_count,
          record.checks);
  } else if constexpr (std::same_as<Plain, ManifestKernel>) {
    visit(record.signature, record.local_memory_size, record.stack_size, record.item_memory_size,
          record.instructions, record.sees_groups);
  } else if constexpr (std::same_as<Plain, NamedVariable>) {
    visit(record.name, record.offset, record.size);
  } else if constexpr (std::same_as<Plain, Variables>) {
    visit(record.size, record.alignment, record.initial_bytes, record.pointers, record.named);
  } else {
    visit(record.target, record.options, record.has_fallback_code, record.kernels, record.object,
          record.variables);
  }
}

struct ManifestWriter {
  template <class... Fields> void operator()(const Fields &...fields) { (write(fields), ...); }

  template <class Field> void write(const Field &field) {
    if constexpr (std::integral<Field>) {
      bytes += concat(std::uint64_t{field}, '\0');
    } else if constexpr (std::same_as<Field, std::string>) {
      write(field.size());
      bytes += field;
    } else if constexpr (std::ranges::range<Field>) {
      write(field.size());
      for (const auto &element : field) {
        write(element);
      }
    } else {
      visit_fields(field, *this);
    }
  }

  std::string bytes{manifest_heading};
};

struct ManifestReader {
  template <class... Fields> void operator()(Fields &...fields) { (read(fields), ...); }

  template <class Field> void read(Field &field) {
    if constexpr (std::integral<Field>) {
      field = static_cast<Field>(take_number(std::numeric_limits<Field>::max()));
    } else if constexpr (std::same_as<Field, std::string>) {
      const auto size = static_cast<std::size_t>(take_number(rest.size()));
      field = rest.substr(0, size);
      rest.remove_prefix(field.size());
      is_sound &= field.size() == size;
    } else if constexpr (std::ranges::range<Field>) {
      for (std::uint64_t count = take_number(rest.size()); count != 0 && is_sound; --count) {
        read(field.emplace_back());
      }
    } else {
      visit_fields(field, *this);
    }
  }

  std::uint64_t take_number(std::uint64_t most) {
    const std::optional<std::uint64_t> number = parse::number(parse::take_until(rest, '\0'));
    if (!number || *number > most) {
      is_sound = false;
      return 0;
    }
    return *number;
  }

  std::string_view rest;
  bool is_sound = true;
};

} // namespace

bool Manifest::has_heading(std::string_view bytes) noexcept {
  return bytes.starts_with(manifest_heading.substr(0, manifest_heading.rfind(' ')));
}

std::optional<Manifest> Manifest::decode(std::string_view bytes) {
  if (!bytes.starts_with(manifest_heading)) {
    return std::nullopt;
  }
  Manifest manifest;
  ManifestReader reader{bytes.substr(manifest_heading.size())};
  reader(manifest);
  return reader.is_sound && reader.rest.empty() ? std::optional(std::move(manifest)) : std::nullopt;
}

std::string Manifest::encode() const {
  ManifestWriter writer;
  writer(*this);
  return std::move(writer.bytes);
}

} // namespace cpudev::target
