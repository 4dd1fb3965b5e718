#include "api/image_format.hpp"

#include "core/error.hpp"

#include <algorithm>
#include <utility>

namespace cpudev::opencl {
namespace {

using target::ChannelOrder;

bool is_valid_format(cl_channel_order order, cl_channel_type type) noexcept {
  if (order < CL_R || order > CL_ABGR) {
    return false;
  }
  if (type == CL_UNORM_INT_101010_2) {
    return order == CL_RGBA;
  }
  if (type >= CL_UNORM_SHORT_565 && type <= CL_UNORM_INT_101010) {
    return order == CL_RGB || order == CL_RGBx;
  }
  // The bits of a pixel must be a power of two, which three equal channels are not.
  return type >= CL_SNORM_INT8 && type <= CL_FLOAT && order != CL_RGB;
}

/// The order of an image, and that of another which can be made from it.
constexpr std::pair<ChannelOrder, ChannelOrder> compatible_orders[] = {
    {ChannelOrder::rgba, ChannelOrder::srgba}, {ChannelOrder::srgba, ChannelOrder::rgba},
    {ChannelOrder::bgra, ChannelOrder::sbgra}, {ChannelOrder::sbgra, ChannelOrder::bgra},
    {ChannelOrder::r, ChannelOrder::depth},    {ChannelOrder::depth, ChannelOrder::r},
};

} // namespace

ImageFormat checked_format(const cl_image_format *format) {
  require(format != nullptr, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "image_format is NULL");
  require(is_valid_format(format->image_channel_order, format->image_channel_data_type),
          CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
          "the channel order or type is unknown, or the two do not go together");
  const ImageFormat checked{static_cast<ChannelOrder>(format->image_channel_order),
                            static_cast<target::ChannelType>(format->image_channel_data_type)};
  require(checked.is_supported(), CL_IMAGE_FORMAT_NOT_SUPPORTED,
          "the format is not one that clGetSupportedImageFormats lists");
  return checked;
}

bool suits(ImageFormat format, const ImageType &type) noexcept {
  return format.order != ChannelOrder::depth || type.dimensions == 2;
}

bool can_view(ImageFormat original, ImageFormat view) noexcept {
  return original.type == view.type &&
         (original.order == view.order ||
          std::ranges::count(compatible_orders, std::pair(original.order, view.order)) != 0);
}

} // namespace cpudev::opencl
