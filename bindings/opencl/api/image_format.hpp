// OpenCL's rules for the formats of images.
#pragma once

#include "core/image_layout.hpp"

namespace cpudev::opencl {

/// Fails with one error if OpenCL has no such format, and with another if the device lacks it.
ImageFormat checked_format(const cl_image_format *format);

/// Whether images of that type can have a supported format.
bool suits(ImageFormat format, const ImageType &type) noexcept;

/// Whether an image of the format `view` may be made from one of the format `original`.
bool can_view(ImageFormat original, ImageFormat view) noexcept;

inline cl_image_format opencl_format(ImageFormat format) noexcept {
  return {static_cast<cl_channel_order>(format.order), static_cast<cl_channel_type>(format.type)};
}

} // namespace cpudev::opencl
