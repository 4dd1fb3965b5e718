// Converting a colour to the bytes of a pixel, as a kernel's write_image does.
#pragma once

#include "target/image.hpp"

#include <array>
#include <cstddef>

namespace cpudev::opencl {

/// A format uses the first pixel_bytes() of it.
using Pixel = std::array<std::byte, 16>;

/// `colour` is four integers for a format of integers, one float for depth, and else four floats.
Pixel encode_pixel(target::ImageFormat format, const void *colour) noexcept;

} // namespace cpudev::opencl
