// Reading the parts of an ELF file in memory. A read out of bounds throws.
#pragma once

#include "os/shared_object.hpp"
#include "support/error.hpp"
#include "target/target.hpp"

#include <cstring>
#include <vector>

namespace cpudev::program::elf {

using os::Bytes;
using Header = ElfW(Ehdr);
using Segment = ElfW(Phdr);

template <class... Parts> [[noreturn]] void damaged(const Parts &...parts) {
  fail(CPUDEV_ERROR_INVALID_BINARY, "damaged: ", parts...);
}

inline std::string_view as_text(Bytes bytes) {
  return {reinterpret_cast<const char *>(bytes.data()), bytes.size()};
}

Bytes slice(Bytes bytes, std::uint64_t offset, std::uint64_t size, const char *what);

template <class T> T read(Bytes bytes, std::uint64_t offset, const char *what) {
  T value;
  std::memcpy(&value, slice(bytes, offset, sizeof value, what).data(), sizeof value);
  return value;
}

target::Architecture architecture_of(const Header &header);

/// Throws unless the image is a shared object with this process's class and byte order.
Header read_header(Bytes image);

/// Checks that every segment lies within the image: the loader maps them unchecked, and would
/// fault.
std::vector<Segment> read_segments(Bytes image, const Header &header);

/// The bytes that will be mapped at an address.
Bytes mapped(Bytes image, std::span<const Segment> segments, std::uint64_t address,
             std::uint64_t size, const char *what);

struct DynamicSection {
  DynamicSection(Bytes image, std::span<const Segment> segments);

  /// The value of the first entry with the tag, or zero.
  std::uint64_t value_of(std::int64_t tag) const noexcept;

  /// The entries before DT_NULL.
  std::vector<ElfW(Dyn)> entries;
};

} // namespace cpudev::program::elf
