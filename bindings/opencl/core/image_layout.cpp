#include "core/image_layout.hpp"

#include "support/rounding.hpp"

#include <algorithm>

namespace cpudev::opencl {
namespace {

constexpr size_t cache_line = 64;
/// Padding would be too large a part of a shorter row.
constexpr size_t shortest_padded_row = 4 * cache_line;
/// Rows or slices that are a multiple of this apart share an eighth of a cache's sets, or fewer.
constexpr size_t aliasing_pitch = 8 * cache_line;

} // namespace

const ImageType *find_image_type(cl_mem_object_type type) noexcept {
  const auto found = std::ranges::find_if(target::image_types, [&](const ImageType &row) {
    return row.object_type == type && !row.is_depth;
  });
  return found != target::image_types.end() ? &*found : nullptr;
}

Pitches ImageLayout::padded_pitches(cl_ulong most_bytes) const noexcept {
  const size_t rows = rows_of(*type, size);
  const Pitches tight{row_bytes(), has_slices(*type) ? row_bytes() * rows : 0};
  size_t row = tight.row;
  if (row >= shortest_padded_row && size[1] * size[2] > 1) {
    row = static_cast<size_t>(round_up(row, cache_line));
    row += row % aliasing_pitch == 0 ? cache_line : 0;
  }
  cl_ulong slice = has_slices(*type) ? cl_ulong{row} * rows : 0;
  if (type->dimensions == 3 && size[2] > 1 && slice % aliasing_pitch == 0) {
    slice += row;
  }
  const Pitches padded{row, static_cast<size_t>(slice)};
  return slice <= most_bytes && bytes_with(padded) <= most_bytes ? padded : tight;
}

cl_ulong ImageLayout::bytes_with(const Pitches &given) const noexcept {
  const Strides apart = strides_of(*type, given);
  const bool has_z = has_slices(*type) && !is_1d_array(*type);
  cl_ulong bytes = 0;
  return __builtin_mul_overflow(has_z ? apart.z : apart.y, size[has_z ? 2 : 1], &bytes) ? UINT64_MAX
                                                                                        : bytes;
}

target::ImageDescriptor ImageLayout::descriptor(std::byte *pixels) const noexcept {
  const auto length = [&](size_t axis) { return static_cast<std::uint32_t>(size[axis]); };
  return {pixels, strides().y, strides().z, {length(0), length(1), length(2)}, format};
}

} // namespace cpudev::opencl
