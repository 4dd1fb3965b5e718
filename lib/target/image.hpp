// What the OpenCL driver, the runtime and the compiler must agree on about images and samplers. It
// needs no source file, so the driver may include it. docs/reference/kernel-format.md fixes these
// values.
//
// A launch passes both by value, as it does any argument, one by one or packed:
//
// - For a parameter of kind CPUDEV_PARAMETER_IMAGE, the bytes of an ImageDescriptor. The
//   parameter's type name is that of a row of `image_types`, even if the source has a typedef, and
//   image_access() reads its qualifiers. The caller checks that the image is of that type, and
//   keeps the pixels alive until the launch ends.
// - For one of kind CPUDEV_PARAMETER_SAMPLER, the uint64_t of Sampler::bits().
#pragma once

#include <cpudev/kernel.h>

#include <array>
#include <cstdint>
#include <string_view>

namespace cpudev::target {

/// The values are those of OpenCL's cl_channel_order.
enum class ChannelOrder : std::uint16_t {
  r = 0x10B0,
  a = 0x10B1,
  rg = 0x10B2,
  ra = 0x10B3,
  rgb = 0x10B4,
  rgba = 0x10B5,
  bgra = 0x10B6,
  argb = 0x10B7,
  intensity = 0x10B8,
  luminance = 0x10B9,
  depth = 0x10BD,
  srgba = 0x10C1,
  sbgra = 0x10C2,
  abgr = 0x10C3
};

/// The values are those of OpenCL's cl_channel_type.
enum class ChannelType : std::uint16_t {
  snorm8 = 0x10D0,
  snorm16 = 0x10D1,
  unorm8 = 0x10D2,
  unorm16 = 0x10D3,
  unorm565 = 0x10D4,
  unorm555 = 0x10D5,
  unorm101010 = 0x10D6,
  int8 = 0x10D7,
  int16 = 0x10D8,
  int32 = 0x10D9,
  uint8 = 0x10DA,
  uint16 = 0x10DB,
  uint32 = 0x10DC,
  float16 = 0x10DD,
  float32 = 0x10DE
};

enum class ChannelEncoding : std::uint8_t { unorm, snorm, signed_integer, unsigned_integer, real };

struct ChannelTypeInfo {
  ChannelType type;
  ChannelEncoding encoding;
  /// Of one channel, or of the whole pixel if it is packed.
  std::uint8_t bytes;
  /// The bits of red, green and blue in a packed pixel, where blue is lowest. Otherwise zero.
  std::array<std::uint8_t, 3> packed_bits{};

  constexpr bool is_packed() const noexcept { return packed_bits[0] != 0; }
};

/// In the order of their values, which leave no gap.
inline constexpr auto channel_types = [] {
  using enum ChannelType;
  using enum ChannelEncoding;
  return std::to_array<ChannelTypeInfo>({
      {snorm8, snorm, 1},
      {snorm16, snorm, 2},
      {unorm8, unorm, 1},
      {unorm16, unorm, 2},
      {unorm565, unorm, 2, {5, 6, 5}},
      {unorm555, unorm, 2, {5, 5, 5}},
      {unorm101010, unorm, 4, {10, 10, 10}},
      {int8, signed_integer, 1},
      {int16, signed_integer, 2},
      {int32, signed_integer, 4},
      {uint8, unsigned_integer, 1},
      {uint16, unsigned_integer, 2},
      {uint32, unsigned_integer, 4},
      {float16, real, 2},
      {float32, real, 4},
  });
}();

/// The place of a type in `channel_types`. That of an unknown one is past the end.
constexpr unsigned index_of(ChannelType type) noexcept {
  return static_cast<unsigned>(type) - static_cast<unsigned>(channel_types.front().type);
}

struct ChannelOrderInfo {
  ChannelOrder order;
  /// For each channel in memory, the component of a colour that a write stores there.
  std::string_view stored;
  /// For each of red, green, blue and alpha, the channel in memory that a read takes it from, as a
  /// digit. At a '-', it is 0, or 1 for alpha.
  std::string_view loaded;
  /// The types that it goes with: one bit for each row of `channel_types`.
  std::uint32_t types;
  /// Red, green and blue are stored with sRGB's transfer function. Kernels cannot write those.
  bool is_srgb = false;
};

/// The supported formats.
inline constexpr auto channel_orders = [] {
  using enum ChannelOrder;
  using enum ChannelType;
  const auto set = [](auto... types) { return ((1U << index_of(types)) | ...); };
  const std::uint32_t fractions = set(snorm8, snorm16, unorm8, unorm16, float16, float32);
  const std::uint32_t unpacked = fractions | set(int8, int16, int32, uint8, uint16, uint32);
  const std::uint32_t bytes = set(snorm8, unorm8, int8, uint8);
  return std::to_array<ChannelOrderInfo>({
      {r, "r", "0---", unpacked},
      {rg, "rg", "01--", unpacked},
      {rgba, "rgba", "0123", unpacked},
      {bgra, "bgra", "2103", bytes},
      {argb, "argb", "1230", bytes},
      {abgr, "abgr", "3210", bytes},
      {a, "a", "---0", unpacked},
      {ra, "ra", "0--1", unpacked},
      {rgb, "rgb", "012-", set(unorm565, unorm555, unorm101010)},
      {intensity, "r", "0000", fractions},
      {luminance, "r", "000-", fractions},
      {depth, "r", "0---", set(unorm16, float32)},
      {srgba, "rgba", "0123", set(unorm8), true},
      {sbgra, "bgra", "2103", set(unorm8), true},
  });
}();

struct ImageFormat {
  ChannelOrder order;
  ChannelType type;

  /// The order is the low half, as in memory.
  static constexpr ImageFormat of_bits(std::uint64_t bits) noexcept {
    return {static_cast<ChannelOrder>(bits & 0xffff), static_cast<ChannelType>(bits >> 16)};
  }

  constexpr std::uint32_t bits() const noexcept {
    return static_cast<std::uint32_t>(order) | static_cast<std::uint32_t>(type) << 16;
  }

  /// Null if the order is unknown.
  constexpr const ChannelOrderInfo *order_info() const noexcept {
    for (const ChannelOrderInfo &row : channel_orders) {
      if (row.order == order) {
        return &row;
      }
    }
    return nullptr;
  }

  /// Whether kernels can read it. The functions below are only for such formats.
  constexpr bool is_supported() const noexcept {
    const ChannelOrderInfo *row = order_info();
    return row != nullptr && index_of(type) < channel_types.size() &&
           (row->types >> index_of(type) & 1) != 0;
  }

  constexpr const ChannelTypeInfo &type_info() const noexcept {
    return channel_types[index_of(type)];
  }

  /// Through `write_only` and `read_write` images alike.
  constexpr bool is_writable() const noexcept { return !order_info()->is_srgb; }

  constexpr std::uint32_t pixel_bytes() const noexcept {
    const auto channels = static_cast<std::uint32_t>(order_info()->stored.size());
    return type_info().bytes * (type_info().is_packed() ? 1 : channels);
  }

  bool operator==(const ImageFormat &) const = default;
};

/// An image has at most this many pixels on an axis, so that a float holds its quarter pixels.
inline constexpr std::uint32_t longest_image_axis = 1U << 20;
/// Only a 1-D image buffer may be longer, since it is never sampled.
inline constexpr std::uint32_t longest_image_buffer = 1U << 30;

/// Pixel (x, y, z) is at `pixels + x * format.pixel_bytes() + y * row_pitch + z * slice_pitch`.
///
/// An array's layers are the axis after its last: y of a 1-D array, whose `row_pitch` is therefore
/// what OpenCL calls its slice pitch, and z of a 2-D array. An axis that the type lacks has size 1,
/// and any pitch. A kernel touches no byte outside the pixels, and needs no alignment.
struct ImageDescriptor {
  void *pixels;
  alignas(8) std::uint64_t row_pitch;
  std::uint64_t slice_pitch;
  /// None is zero.
  std::array<std::uint32_t, 3> size;
  ImageFormat format;
};
static_assert(sizeof(ImageDescriptor) == 40);

struct ImageType {
  std::string_view name;
  /// The cl_mem_object_type of its images.
  std::uint32_t object_type;
  /// Not counting an array's layers.
  std::uint32_t dimensions;
  bool is_array = false;
  /// Its images have the order `depth`.
  bool is_depth = false;

  constexpr std::uint32_t axes() const noexcept { return dimensions + (is_array ? 1 : 0); }
};

inline constexpr auto image_types = std::to_array<ImageType>({
    {"image1d_t", 0x10F4, 1},
    {"image1d_buffer_t", 0x10F6, 1},
    {"image1d_array_t", 0x10F5, 1, true},
    {"image2d_t", 0x10F1, 2},
    {"image2d_array_t", 0x10F3, 2, true},
    {"image2d_depth_t", 0x10F1, 2, false, true},
    {"image2d_array_depth_t", 0x10F3, 2, true, true},
    {"image3d_t", 0x10F2, 3},
});

/// Null if there is none.
constexpr const ImageType *image_type_named(std::string_view name) noexcept {
  for (const ImageType &row : image_types) {
    if (row.name == name) {
      return &row;
    }
  }
  return nullptr;
}

enum class ImageAccess : std::uint8_t { read_only, write_only, read_write };

/// From the qualifiers of an image parameter.
constexpr ImageAccess image_access(std::uint32_t qualifiers) noexcept {
  return (qualifiers & CPUDEV_QUALIFIER_CONST) != 0        ? ImageAccess::read_only
         : (qualifiers & CPUDEV_QUALIFIER_WRITE_ONLY) != 0 ? ImageAccess::write_only
                                                           : ImageAccess::read_write;
}

/// In the order of OpenCL's cl_addressing_mode, from CL_ADDRESS_NONE on.
enum class Addressing : std::uint8_t { none, clamp_to_edge, clamp, repeat, mirrored_repeat };

struct Sampler {
  static constexpr std::uint32_t normalized_bit = 0x01;
  static constexpr std::uint32_t addressing_shift = 1;
  static constexpr std::uint32_t addressing_mask = 0x0E;
  static constexpr std::uint32_t nearest_bit = 0x10;
  static constexpr std::uint32_t linear_bit = 0x20;

  bool is_normalized = false;
  Addressing addressing = Addressing::none;
  bool is_linear = false;

  /// The same number as OpenCL C's CLK_ constants give.
  constexpr std::uint64_t bits() const noexcept {
    return (is_normalized ? normalized_bit : 0) |
           static_cast<std::uint32_t>(addressing) << addressing_shift |
           (is_linear ? linear_bit : nearest_bit);
  }
};

} // namespace cpudev::target
