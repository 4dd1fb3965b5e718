// Where an image's pixels lie in memory.
#pragma once

#include "core/opencl.hpp"
#include "target/image.hpp"

#include <array>
#include <cstddef>

namespace cpudev::opencl {

using target::ImageFormat;
using target::ImageType;

/// Pixels along x, y and z. An array's layers are the axis after its last, as in OpenCL's regions.
using Extent = std::array<size_t, 3>;

/// The bytes from a pixel to the next one along y, and along z.
struct Strides {
  size_t y;
  size_t z;
};

/// The same as OpenCL's calls give and take them. These call a 1-D array's layers slices.
struct Pitches {
  size_t row;
  /// Zero for a type that has neither slices nor layers.
  size_t slice;

  bool operator==(const Pitches &) const = default;
};

/// The device's limits. No product of them and a pixel's size comes near 2^64.
namespace image_limits {
inline constexpr size_t axis_2d = 1 << 16;
inline constexpr size_t axis_3d = 1 << 14;
inline constexpr size_t layers = 1 << 14;
inline constexpr size_t buffer_width = target::longest_image_buffer;
/// A kernel may have more images and samplers than this, as far as its arguments have room.
inline constexpr cl_uint arguments = 128;
static_assert(axis_2d <= target::longest_image_axis && axis_3d <= target::longest_image_axis &&
              layers <= target::longest_image_axis);
} // namespace image_limits

/// Returns null if `type` is not a type of image. It never returns a row for depth images.
const ImageType *find_image_type(cl_mem_object_type type) noexcept;

inline bool has_slices(const ImageType &type) noexcept {
  return type.is_array || type.dimensions == 3;
}

inline bool is_1d_array(const ImageType &type) noexcept {
  return type.is_array && type.dimensions == 1;
}

/// Returns the rows in each slice of a region.
inline size_t rows_of(const ImageType &type, const Extent &region) noexcept {
  return is_1d_array(type) ? 1 : region[1];
}

inline Strides strides_of(const ImageType &type, const Pitches &pitches) noexcept {
  return is_1d_array(type) ? Strides{pitches.slice, 0} : Strides{pitches.row, pitches.slice};
}

struct ImageLayout {
  size_t row_bytes() const noexcept { return size[0] * pixel_bytes; }
  Strides strides() const noexcept { return strides_of(*type, pitches); }

  /// Returns pitches that suit the caches and vector loads, for memory that the driver allocates.
  /// The image without any padding must fit in `most_bytes`, and then it does with these.
  Pitches padded_pitches(cl_ulong most_bytes) const noexcept;
  /// Returns the bytes that the image takes with those pitches, or UINT64_MAX if that overflows.
  cl_ulong bytes_with(const Pitches &given) const noexcept;

  target::ImageDescriptor descriptor(std::byte *pixels) const noexcept;

  const ImageType *type;
  ImageFormat format;
  size_t pixel_bytes;
  /// An axis that the type lacks has one pixel.
  Extent size;
  /// Those of the memory that holds the image.
  Pitches pitches;
  /// Those that the application gave or implied, which OpenCL has clGetImageInfo report.
  Pitches declared_pitches;
};

} // namespace cpudev::opencl
