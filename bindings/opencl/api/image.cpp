// Creating images.
#include "core/image.hpp"
#include "api/entry.hpp"
#include "api/icd.hpp"
#include "api/image_format.hpp"
#include "api/memory_checks.hpp"
#include "support/address.hpp"

namespace cpudev::opencl {
namespace {

/// What an image is to be. The deprecated calls have an error of their own for a bad descriptor.
struct ImageRequest {
  cl_mem_flags flags;
  const cl_image_format *format;
  const cl_image_desc *desc;
  void *host_ptr;
  cl_int bad_descriptor = CL_INVALID_IMAGE_DESCRIPTOR;
};

Extent checked_size(const ImageType &type, const ImageRequest &request) {
  const cl_image_desc &desc = *request.desc;
  const Extent given{desc.image_width, desc.image_height, desc.image_depth};
  const size_t longest = type.object_type == CL_MEM_OBJECT_IMAGE1D_BUFFER
                             ? image_limits::buffer_width
                         : type.dimensions == 3 ? image_limits::axis_3d
                                                : image_limits::axis_2d;
  Extent size{1, 1, 1};
  for (size_t axis = 0; axis < type.dimensions; ++axis) {
    size[axis] = given[axis];
    require(size[axis] != 0, request.bad_descriptor, "the image's width, height or depth is zero");
    require(size[axis] <= longest, CL_INVALID_IMAGE_SIZE,
            "the image's width, height or depth is past the device's limit");
  }
  if (type.is_array) {
    size[type.dimensions] = desc.image_array_size;
    require(desc.image_array_size != 0, request.bad_descriptor, "image_array_size is zero");
    require(desc.image_array_size <= image_limits::layers, CL_INVALID_IMAGE_SIZE,
            "image_array_size is past CL_DEVICE_IMAGE_MAX_ARRAY_SIZE");
  }
  return size;
}

/// Returns the descriptor's pitches, with the defaults in place of zeros.
Pitches checked_pitches(const ImageLayout &layout, const ImageRequest &request) {
  const cl_image_desc &desc = *request.desc;
  const cl_int error = request.bad_descriptor;
  require(desc.image_row_pitch == 0 || request.host_ptr != nullptr || desc.mem_object != nullptr,
          error, "image_row_pitch must be zero without host_ptr");
  require(desc.image_slice_pitch == 0 || request.host_ptr != nullptr, error,
          "image_slice_pitch must be zero without host_ptr");
  const auto product = [](size_t count, size_t bytes) {
    size_t result = 0;
    require(!__builtin_mul_overflow(count, bytes, &result), CL_INVALID_IMAGE_SIZE,
            "the image is larger than the address space");
    return result;
  };

  const size_t row = product(layout.size[0], layout.pixel_bytes);
  Pitches pitches{desc.image_row_pitch != 0 ? desc.image_row_pitch : row, 0};
  require(pitches.row >= row, error, "image_row_pitch is less than the bytes of a row");
  require(pitches.row % layout.pixel_bytes == 0,
          desc.mem_object != nullptr ? CL_INVALID_IMAGE_FORMAT_DESCRIPTOR : error,
          "image_row_pitch is not a multiple of the size of a pixel");
  const size_t slice = product(rows_of(*layout.type, layout.size), pitches.row);
  if (has_slices(*layout.type)) {
    pitches.slice = desc.image_slice_pitch != 0 ? desc.image_slice_pitch : slice;
    require(pitches.slice >= slice, error, "image_slice_pitch is less than the bytes of a slice");
    require(pitches.slice % pitches.row == 0, error,
            "image_slice_pitch is not a multiple of the row pitch");
    product(layout.size[is_1d_array(*layout.type) ? 1 : 2], pitches.slice);
  }
  return pitches;
}

ImageLayout checked_layout(const ImageRequest &request) {
  const ImageFormat format = checked_format(request.format);
  require(request.desc != nullptr, CL_INVALID_IMAGE_DESCRIPTOR, "image_desc is NULL");
  const ImageType *type = find_image_type(request.desc->image_type);
  require(type != nullptr, CL_INVALID_IMAGE_DESCRIPTOR, "image_type is not a type of image");
  require(request.desc->num_mip_levels == 0 && request.desc->num_samples == 0,
          CL_INVALID_IMAGE_DESCRIPTOR, "num_mip_levels and num_samples must be zero");
  require(suits(format, *type), CL_IMAGE_FORMAT_NOT_SUPPORTED,
          "only 2-D images and their arrays can have the order CL_DEPTH");
  require(format.is_writable() || (request.flags & CL_MEM_WRITE_ONLY) == 0,
          CL_IMAGE_FORMAT_NOT_SUPPORTED, "kernels cannot write to images of this format");
  ImageLayout layout{type, format, format.pixel_bytes(), checked_size(*type, request), {}, {}};
  layout.pitches = layout.declared_pitches = checked_pitches(layout, request);
  return layout;
}

void check_view_of_buffer(const MemoryObject &buffer, const ImageLayout &layout) {
  const bool is_2d = layout.type->object_type == CL_MEM_OBJECT_IMAGE2D;
  require(is_2d || layout.type->object_type == CL_MEM_OBJECT_IMAGE1D_BUFFER,
          CL_INVALID_IMAGE_DESCRIPTOR,
          "only a 1-D image buffer or a 2-D image can be made from a buffer");
  require(layout.bytes_with(layout.pitches) <= buffer.size, CL_INVALID_IMAGE_DESCRIPTOR,
          "the image is larger than the buffer that it is made from");
  require(!is_2d || address_of(buffer.data) % layout.pixel_bytes == 0,
          CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
          "the buffer's host pointer is not aligned to the size of a pixel");
}

void check_view_of_image(const ImageLayout &original, const ImageLayout &layout,
                         const cl_image_desc &desc) {
  require(original.type == layout.type && desc.image_type == CL_MEM_OBJECT_IMAGE2D,
          CL_INVALID_IMAGE_DESCRIPTOR, "only a 2-D image can be made from an image, also 2-D");
  require(original.size == layout.size &&
              (desc.image_row_pitch == 0 || original.declared_pitches == layout.declared_pitches),
          CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
          "an image must have the size and pitch of the image that it is made from");
  require(can_view(original.format, layout.format), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
          "the format is not compatible with that of the image that it is made from");
}

Ref<MemoryObject> checked_view(Context &context, const ImageRequest &request, ImageLayout layout) {
  MemoryObject &whole =
      resolve<MemoryObject>(request.desc->mem_object, CL_INVALID_IMAGE_DESCRIPTOR);
  require(&whole.context() == &context, CL_INVALID_IMAGE_DESCRIPTOR,
          "mem_object belongs to another context");
  const cl_mem_flags flags = inherit_flags(whole.flags, request.flags);
  if (whole.image) {
    check_view_of_image(*whole.image, layout, *request.desc);
    layout.pitches = whole.image->pitches;
    layout.declared_pitches = whole.image->declared_pitches;
  } else {
    check_view_of_buffer(whole, layout);
  }
  return make_image_view(whole, flags, layout);
}

Ref<MemoryObject> checked_image(Context &context, ImageRequest request) {
  // This flag is meant for clGetSupportedImageFormats, but programs pass it on.
  request.flags &= ~cl_mem_flags{CL_MEM_KERNEL_READ_AND_WRITE};
  check_memory_flags(request.flags);
  const bool is_view = request.desc != nullptr && request.desc->mem_object != nullptr;
  require(!is_view || (request.flags & host_pointer_flags) == 0, CL_INVALID_VALUE,
          "an image takes its host-pointer flags from the object that it is made from");
  check_host_pointer(request.flags, request.host_ptr);
  const ImageLayout layout = checked_layout(request);
  if (is_view) {
    return checked_view(context, request, layout);
  }
  require(layout.type->object_type != CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_INVALID_IMAGE_DESCRIPTOR,
          "a 1-D image buffer needs a buffer in mem_object");
  if (const void *start = request.host_ptr) {
    const size_t room = context.svm.bytes_from(start).value_or(
        context.usm.bytes_from(start).value_or(UINTPTR_MAX - address_of(start)));
    require(layout.bytes_with(layout.declared_pitches) <= room, CL_INVALID_IMAGE_SIZE,
            "the image passes the end of the memory that holds host_ptr");
  }
  return make_image(context, request.flags != 0 ? request.flags : CL_MEM_READ_WRITE, layout,
                    request.host_ptr);
}

Result<cl_mem> create_image_with_properties(Context &context, const cl_mem_properties *properties,
                                            cl_mem_flags flags, const cl_image_format *format,
                                            const cl_image_desc *desc, void *host_ptr) {
  require(properties == nullptr || *properties == 0, CL_INVALID_PROPERTY,
          "no property of an image is supported");
  Ref<MemoryObject> image = checked_image(context, {flags, format, desc, host_ptr});
  image->has_property_list = properties != nullptr;
  return {publish(std::move(image))};
}

Result<cl_mem> create_image(Context &context, cl_mem_flags flags, const cl_image_format *format,
                            const cl_image_desc *desc, void *host_ptr) {
  return create_image_with_properties(context, nullptr, flags, format, desc, host_ptr);
}

Result<cl_mem> create_image_2d(Context &context, cl_mem_flags flags, const cl_image_format *format,
                               size_t width, size_t height, size_t row_pitch, void *host_ptr) {
  const cl_image_desc desc{CL_MEM_OBJECT_IMAGE2D, width, height, 0, 0, row_pitch, 0, 0, 0, {}};
  return {publish(checked_image(context, {flags, format, &desc, host_ptr, CL_INVALID_IMAGE_SIZE}))};
}

Result<cl_mem> create_image_3d(Context &context, cl_mem_flags flags, const cl_image_format *format,
                               size_t width, size_t height, size_t depth, size_t row_pitch,
                               size_t slice_pitch, void *host_ptr) {
  require(depth > 1, CL_INVALID_IMAGE_SIZE, "clCreateImage3D needs a depth of 2 or more");
  const cl_image_desc desc{CL_MEM_OBJECT_IMAGE3D, width, height, depth, 0, row_pitch,
                           slice_pitch,           0,     0,      {}};
  return {publish(checked_image(context, {flags, format, &desc, host_ptr, CL_INVALID_IMAGE_SIZE}))};
}

} // namespace

void add_image_calls(cl_icd_dispatch &table) noexcept {
  table.clCreateImage = entry<create_image>;
  table.clCreateImageWithProperties = entry<create_image_with_properties>;
  table.clCreateImage2D = entry<create_image_2d>;
  table.clCreateImage3D = entry<create_image_3d>;
}

} // namespace cpudev::opencl
