#include "core/pixel.hpp"

#include "core/opencl.hpp"

#include <CL/cl_half.h>

#include <algorithm>
#include <bit>
#include <climits>
#include <cmath>
#include <cstring>

namespace cpudev::opencl {
namespace {

using target::ChannelEncoding;

/// Returns the bits of the nearest of `least` to `most`. A tie goes to the even one, and NaN to 0.
std::uint32_t round_and_saturate(float value, float least, float most) noexcept {
  if (std::isnan(value)) {
    return 0;
  }
  // Unlike rint(), remainder() does not depend on the application's rounding mode.
  const float within = std::clamp(value, least, most);
  return static_cast<std::uint32_t>(static_cast<int>(within - std::remainder(within, 1.0F)));
}

float linear_to_srgb(float value) noexcept {
  return value < 0.0031308F ? 12.92F * value
                            : static_cast<float>(1.055 * std::pow(double{value}, 1 / 2.4) - 0.055);
}

/// `component` holds a float or an integer, as the encoding needs. The low `bits` of the result are
/// the channel.
std::uint32_t encode_channel(ChannelEncoding encoding, unsigned bits,
                             std::uint32_t component) noexcept {
  const auto real = std::bit_cast<float>(component);
  const std::uint32_t most = UINT32_MAX >> (32 - bits);
  const auto most_signed = static_cast<std::int32_t>(most / 2);
  switch (encoding) {
  case ChannelEncoding::unorm:
    return round_and_saturate(real * static_cast<float>(most), 0, static_cast<float>(most));
  case ChannelEncoding::snorm: {
    const auto scale = static_cast<float>(most_signed);
    return round_and_saturate(real * scale, -scale - 1, scale);
  }
  case ChannelEncoding::signed_integer:
    return std::clamp(std::bit_cast<std::int32_t>(component), -most_signed - 1, most_signed);
  case ChannelEncoding::unsigned_integer:
    return std::min(component, most);
  case ChannelEncoding::real:
    break;
  }
  return bits == 16 ? cl_half_from_float(real, CL_HALF_RTE) : component;
}

} // namespace

Pixel encode_pixel(target::ImageFormat format, const void *colour) noexcept {
  static_assert(std::endian::native == std::endian::little);
  const target::ChannelOrderInfo &order = *format.order_info();
  const target::ChannelTypeInfo &type = format.type_info();
  std::array<std::uint32_t, 4> components{};
  std::memcpy(components.data(), colour,
              format.order == target::ChannelOrder::depth ? sizeof(float) : sizeof components);
  for (size_t i = 0; order.is_srgb && i < 3; ++i) {
    components[i] =
        std::bit_cast<std::uint32_t>(linear_to_srgb(std::bit_cast<float>(components[i])));
  }

  Pixel pixel{};
  if (type.is_packed()) {
    std::uint32_t packed = 0;
    for (size_t i = 0; i < type.packed_bits.size(); ++i) {
      const unsigned bits = type.packed_bits[i];
      packed = packed << bits | encode_channel(type.encoding, bits, components[i]);
    }
    std::memcpy(pixel.data(), &packed, type.bytes);
    return pixel;
  }
  for (size_t i = 0; i < order.stored.size(); ++i) {
    const std::uint32_t component = components[std::string_view("rgba").find(order.stored[i])];
    const std::uint32_t channel = encode_channel(type.encoding, type.bytes * CHAR_BIT, component);
    std::memcpy(pixel.data() + i * type.bytes, &channel, type.bytes);
  }
  return pixel;
}

} // namespace cpudev::opencl
