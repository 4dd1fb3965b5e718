// The queries about an image, and about the formats that images can have.
#include "api/entry.hpp"
#include "api/icd.hpp"
#include "api/image_format.hpp"
#include "api/memory_checks.hpp"

namespace cpudev::opencl {
namespace {

void get_image_formats(Context &, cl_mem_flags flags, cl_mem_object_type object_type,
                       cl_uint capacity, cl_image_format *formats, cl_uint *count) {
  check_memory_flags(flags & ~cl_mem_flags{CL_MEM_KERNEL_READ_AND_WRITE});
  const ImageType *type = find_image_type(object_type);
  require(type != nullptr, CL_INVALID_VALUE, "image_type is not a type of image");
  require(capacity != 0 || formats == nullptr, CL_INVALID_VALUE, "num_entries is zero");
  const bool only_reads =
      (flags & (kernel_access_flags | CL_MEM_KERNEL_READ_AND_WRITE)) == CL_MEM_READ_ONLY;
  cl_uint found = 0;
  for (const target::ChannelOrderInfo &order : target::channel_orders) {
    for (const target::ChannelTypeInfo &channel : target::channel_types) {
      const ImageFormat format{order.order, channel.type};
      if (format.is_supported() && suits(format, *type) && (only_reads || format.is_writable())) {
        if (formats != nullptr && found < capacity) {
          formats[found] = opencl_format(format);
        }
        ++found;
      }
    }
  }
  if (count != nullptr) {
    *count = found;
  }
}

Answer get_image_info(MemoryObject &image, cl_image_info query) {
  const ImageLayout &layout = layout_of(image);
  const ImageType &type = *layout.type;
  const auto length = [&](size_t axis) { return axis < type.dimensions ? layout.size[axis] : 0; };
  switch (query) {
  case CL_IMAGE_FORMAT:
    return opencl_format(layout.format);
  case CL_IMAGE_ELEMENT_SIZE:
    return layout.pixel_bytes;
  case CL_IMAGE_ROW_PITCH:
    return layout.declared_pitches.row;
  case CL_IMAGE_SLICE_PITCH:
    return layout.declared_pitches.slice;
  case CL_IMAGE_WIDTH:
    return length(0);
  case CL_IMAGE_HEIGHT:
    return length(1);
  case CL_IMAGE_DEPTH:
    return length(2);
  case CL_IMAGE_ARRAY_SIZE:
    return type.is_array ? layout.size[type.dimensions] : 0;
  case CL_IMAGE_BUFFER:
    return handle_of(image.parent);
  case CL_IMAGE_NUM_MIP_LEVELS:
  case CL_IMAGE_NUM_SAMPLES:
    return cl_uint{0};
  default:
    unknown_query();
  }
}

} // namespace

void add_image_info_calls(cl_icd_dispatch &table) noexcept {
  table.clGetSupportedImageFormats = entry<get_image_formats>;
  table.clGetImageInfo = entry<get_image_info>;
}

} // namespace cpudev::opencl
