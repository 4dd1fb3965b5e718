// Reading, writing, copying, filling and mapping images.
#include "api/enqueue.hpp"
#include "api/entry.hpp"
#include "api/icd.hpp"
#include "api/memory_checks.hpp"
#include "api/recordable.hpp"
#include "core/image.hpp"
#include "core/transfer.hpp"

namespace cpudev::opencl {
namespace {

/// A checked region of an image. An axis that the type lacks has one pixel, so the bounds also hold
/// its origin to 0 and its length to 1.
struct ImageRegion {
  ImageRegion(const MemoryObject &image, const size_t *origin, const size_t *region)
      : layout(layout_of(image)) {
    require(origin != nullptr && region != nullptr, CL_INVALID_VALUE,
            "an origin or the region is NULL");
    for (size_t axis = 0; axis < size.size(); ++axis) {
      size[axis] = region[axis];
      require(size[axis] != 0, CL_INVALID_VALUE, "the region is empty");
      require(origin[axis] < layout.size[axis] && size[axis] <= layout.size[axis] - origin[axis],
              CL_INVALID_VALUE, "the region passes the edge of the image");
    }
    const Strides strides = layout.strides();
    box = {image.data + origin[0] * layout.pixel_bytes + origin[1] * strides.y +
               origin[2] * strides.z,
           strides};
  }

  size_t row_bytes() const noexcept { return size[0] * layout.pixel_bytes; }

  /// Returns the same region in the application's memory.
  PixelBox in_host(const void *pointer, size_t row_pitch, size_t slice_pitch) const {
    require(pointer != nullptr, CL_INVALID_VALUE, "ptr is NULL");
    require(slice_pitch == 0 || has_slices(*layout.type), CL_INVALID_VALUE,
            "the slice pitch must be zero for a 1-D or 2-D image");
    const size_t row = row_pitch != 0 ? row_pitch : row_bytes();
    size_t slice = 0;
    require(!__builtin_mul_overflow(row, rows_of(*layout.type, size), &slice), CL_INVALID_VALUE,
            "the region passes the end of the address space");
    require(row >= row_bytes() && (slice_pitch == 0 || slice_pitch >= slice), CL_INVALID_VALUE,
            "a pitch is too small for the region");
    return {static_cast<std::byte *>(const_cast<void *>(pointer)),
            strides_of(*layout.type, {row, slice_pitch != 0 ? slice_pitch : slice})};
  }

  /// Returns the same region in a buffer, where it has no gaps.
  PixelBox in_buffer(const MemoryObject &buffer, size_t offset) const {
    const size_t slice = row_bytes() * size[1];
    return {checked_region(buffer, offset, slice * size[2]), {row_bytes(), slice}};
  }

  cpudev_rect shape(const PixelBox &to, const PixelBox &from) const noexcept {
    return shape_of(to, from, size, layout.pixel_bytes);
  }

  const ImageLayout &layout;
  Extent size{};
  PixelBox box{};
};

void enqueue_read_image(Queue &queue, MemoryObject &image, cl_bool blocking, const size_t *origin,
                        const size_t *region, size_t row_pitch, size_t slice_pitch, void *pointer,
                        cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
  Enqueue command(queue, CL_COMMAND_READ_IMAGE, wait_count, wait_list, event, blocking);
  command.use(image);
  const ImageRegion from(image, origin, region);
  require_host_may_read(image);
  const PixelBox to = from.in_host(pointer, row_pitch, slice_pitch);
  submit_host_transfer(command, to.start, from.box.start, from.shape(to, from.box));
}

void enqueue_write_image(Queue &queue, MemoryObject &image, cl_bool blocking, const size_t *origin,
                         const size_t *region, size_t row_pitch, size_t slice_pitch,
                         const void *pointer, cl_uint wait_count, const cl_event *wait_list,
                         cl_event *event) {
  Enqueue command(queue, CL_COMMAND_WRITE_IMAGE, wait_count, wait_list, event, blocking);
  command.use(image);
  const ImageRegion to(image, origin, region);
  require_host_may_write(image);
  const PixelBox from = to.in_host(pointer, row_pitch, slice_pitch);
  submit_host_transfer(command, to.box.start, from.start, to.shape(to.box, from));
}

void require_separate(const MemoryObject &image, const MemoryObject &buffer) {
  require(image.parent.get() != &buffer ||
              layout_of(image).type->object_type != CL_MEM_OBJECT_IMAGE1D_BUFFER,
          CL_INVALID_MEM_OBJECT, "the image is a 1-D image buffer that was made from the buffer");
}

Result<void *> enqueue_map_image(Queue &queue, MemoryObject &image, cl_bool blocking,
                                 cl_map_flags flags, const size_t *origin, const size_t *region,
                                 size_t *row_pitch, size_t *slice_pitch, cl_uint wait_count,
                                 const cl_event *wait_list, cl_event *event) {
  Enqueue command(queue, CL_COMMAND_MAP_IMAGE, wait_count, wait_list, event, blocking);
  command.use(image);
  const ImageRegion mapped(image, origin, region);
  check_map_flags(flags);
  require(row_pitch != nullptr, CL_INVALID_VALUE, "image_row_pitch is NULL");
  require(slice_pitch != nullptr || !has_slices(*mapped.layout.type), CL_INVALID_VALUE,
          "image_slice_pitch is NULL, but the image has slices or layers");
  require_host_may_map(image, flags);
  submit_map(command, image, mapped.box.start);
  *row_pitch = mapped.layout.pitches.row;
  if (slice_pitch != nullptr) {
    *slice_pitch = mapped.layout.pitches.slice;
  }
  return {mapped.box.start};
}

} // namespace

void copy_image(Enqueue &command, MemoryObject &source, MemoryObject &destination,
                const size_t *source_origin, const size_t *destination_origin,
                const size_t *region) {
  command.use(source);
  command.use(destination);
  require(layout_of(source).format == layout_of(destination).format, CL_IMAGE_FORMAT_MISMATCH,
          "the two images have different formats");
  const ImageRegion from(source, source_origin, region);
  const ImageRegion to(destination, destination_origin, region);
  submit_copy(command, to.box.start, from.box.start, to.shape(to.box, from.box));
}

void copy_image_to_buffer(Enqueue &command, MemoryObject &image, MemoryObject &buffer,
                          const size_t *origin, const size_t *region, size_t offset) {
  command.use(image);
  command.use(buffer);
  require_separate(image, buffer);
  const ImageRegion from(image, origin, region);
  const PixelBox to = from.in_buffer(buffer, offset);
  submit_copy(command, to.start, from.box.start, from.shape(to, from.box));
}

void copy_buffer_to_image(Enqueue &command, MemoryObject &buffer, MemoryObject &image,
                          size_t offset, const size_t *origin, const size_t *region) {
  command.use(buffer);
  command.use(image);
  require_separate(image, buffer);
  const ImageRegion to(image, origin, region);
  const PixelBox from = to.in_buffer(buffer, offset);
  submit_copy(command, to.box.start, from.start, to.shape(to.box, from));
}

void fill_image(Enqueue &command, MemoryObject &image, const void *colour, const size_t *origin,
                const size_t *region) {
  command.use(image);
  const ImageRegion to(image, origin, region);
  require(colour != nullptr, CL_INVALID_VALUE, "fill_color is NULL");
  submit_image_fill(command, to.box, to.size, encode_pixel(to.layout.format, colour),
                    to.layout.pixel_bytes);
}

void add_image_transfer_calls(cl_icd_dispatch &table) noexcept {
  table.clEnqueueReadImage = entry<enqueue_read_image>;
  table.clEnqueueWriteImage = entry<enqueue_write_image>;
  table.clEnqueueCopyImage = entry<Enqueued<CL_COMMAND_COPY_IMAGE, copy_image>::call>;
  table.clEnqueueCopyImageToBuffer =
      entry<Enqueued<CL_COMMAND_COPY_IMAGE_TO_BUFFER, copy_image_to_buffer>::call>;
  table.clEnqueueCopyBufferToImage =
      entry<Enqueued<CL_COMMAND_COPY_BUFFER_TO_IMAGE, copy_buffer_to_image>::call>;
  table.clEnqueueFillImage = entry<Enqueued<CL_COMMAND_FILL_IMAGE, fill_image>::call>;
  table.clEnqueueMapImage = entry<enqueue_map_image>;
}

} // namespace cpudev::opencl
