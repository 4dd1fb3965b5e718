// Reading the size-prefixed records of kernel.h.
#pragma once

#include "support/error.hpp"

#include <algorithm>
#include <cstddef>
#include <functional>

namespace cpudev::program {

/// Element `index` of an array of records, whose stride is the first one's size. A longer record is
/// accepted if its unknown fields are all zero. A record from a stored kernel library may be as
/// short as `first_size`, so the caller must not read past its `struct_size`.
template <class Record>
const Record &read_record(const Record *first, std::size_t index, std::string_view what,
                          std::size_t first_size = sizeof(Record)) {
  constexpr std::uint32_t largest_plausible = 4096;
  if (first == nullptr) {
    fail(CPUDEV_ERROR_INVALID_NULL_POINTER, what, " is NULL");
  }
  const std::uint32_t step = first->struct_size;
  const auto refuse_size = [&](std::uint32_t size) {
    fail(CPUDEV_ERROR_INVALID_SIZE, "the struct_size of ", what, " is ", size,
         "; set it to the size of the struct, ", sizeof(Record));
  };
  if (step < first_size || step > largest_plausible || step % alignof(Record) != 0) {
    refuse_size(step);
  }
  const auto *bytes = reinterpret_cast<const unsigned char *>(first) + index * step;
  const auto &record = *reinterpret_cast<const Record *>(bytes);
  if (record.struct_size != step) {
    refuse_size(record.struct_size);
  }
  bool is_newer = std::any_of(bytes + std::min<std::size_t>(sizeof(Record), step), bytes + step,
                              std::identity{});
  if constexpr (requires { record.reserved; }) {
    is_newer = is_newer || record.reserved != 0;
  }
  if (is_newer) {
    fail(CPUDEV_ERROR_UNSUPPORTED_FEATURE, what,
         " sets a field that this version of the library does not know");
  }
  return record;
}

} // namespace cpudev::program
