#include "core/image.hpp"

#include "core/transfer.hpp"
#include "support/rounding.hpp"

#include <cstring>

namespace cpudev::opencl {
namespace {

/// Fills the rows of a box that has gaps between them.
struct RowFill {
  static std::int32_t run(void *self, std::uint64_t begin, std::uint64_t end) noexcept {
    // By value, or each memcpy would force a reload.
    const RowFill fill = *static_cast<const RowFill *>(self);
    for (auto row = static_cast<size_t>(begin); row != end; ++row) {
      std::byte *to = fill.box.start + row / fill.rows * fill.box.strides.z +
                      row % fill.rows * fill.box.strides.y;
      size_t left = fill.row_bytes;
      for (; left >= sizeof fill.block; left -= sizeof fill.block, to += sizeof fill.block) {
        std::memcpy(to, fill.block.data(), sizeof fill.block);
      }
      std::memcpy(to, fill.block.data(), left);
    }
    return 0;
  }

  static void destroy(void *self) noexcept { delete static_cast<RowFill *>(self); }

  /// A smaller part of a fill takes less time than handing it to another core.
  static constexpr size_t least_shared_bytes = 32 << 10;

  PixelBox box;
  size_t row_bytes;
  size_t rows;
  /// Whole pixels, since the size of each is a power of two.
  std::array<std::byte, 64> block;
};

} // namespace

Ref<MemoryObject> make_image(Context &context, cl_mem_flags flags, ImageLayout layout,
                             void *host_ptr) {
  const bool uses_host_ptr = (flags & CL_MEM_USE_HOST_PTR) != 0;
  const cl_ulong largest = context.allocator.largest_size();
  require(cl_ulong{layout.row_bytes()} * layout.size[1] * layout.size[2] <= largest,
          CL_MEM_OBJECT_ALLOCATION_FAILURE, "the image is past CL_DEVICE_MAX_MEM_ALLOC_SIZE");
  layout.pitches = uses_host_ptr ? layout.declared_pitches : layout.padded_pitches(largest);
  Ref<MemoryObject> image = Ref<MemoryObject>::make(
      context, flags, static_cast<size_t>(layout.bytes_with(layout.pitches)),
      uses_host_ptr ? host_ptr : nullptr);
  image->image = std::make_unique<ImageLayout>(layout);
  image->keep_defined();
  if (host_ptr != nullptr && !uses_host_ptr) {
    const PixelBox to{image->data, layout.strides()};
    const PixelBox from{static_cast<std::byte *>(host_ptr),
                        strides_of(*layout.type, layout.declared_pitches)};
    const cpudev_rect rect = shape_of(to, from, layout.size, layout.pixel_bytes);
    check(cpudev_device_copy_rect(context.any_device().native, to.start, from.start, &rect));
  }
  return image;
}

Ref<MemoryObject> make_image_view(MemoryObject &whole, cl_mem_flags flags,
                                  const ImageLayout &layout) {
  const cl_buffer_region region{0, static_cast<size_t>(layout.bytes_with(layout.pitches))};
  Ref<MemoryObject> image = Ref<MemoryObject>::make(whole, flags, region);
  image->image = std::make_unique<ImageLayout>(layout);
  image->keep_defined();
  return image;
}

cpudev_rect shape_of(const PixelBox &to, const PixelBox &from, const Extent &region,
                     size_t pixel_bytes) noexcept {
  return {.struct_size = sizeof(cpudev_rect),
          .rank = 3,
          .row_size = region[0] * pixel_bytes,
          .rows = region[1],
          .slices = region[2],
          .destination_row_pitch = to.strides.y,
          .destination_slice_pitch = to.strides.z,
          .source_row_pitch = from.strides.y,
          .source_slice_pitch = from.strides.z};
}

void submit_image_fill(Command &command, const PixelBox &box, const Extent &region,
                       const Pixel &pixel, size_t pixel_bytes) {
  const size_t row_bytes = region[0] * pixel_bytes;
  const size_t slice_bytes = row_bytes * region[1];
  if ((region[1] == 1 || box.strides.y == row_bytes) &&
      (region[2] == 1 || box.strides.z == slice_bytes)) {
    submit_fill(command, box.start, pixel.data(), pixel_bytes, slice_bytes * region[2]);
    return;
  }
  RowFill fill{box, row_bytes, region[1], {}};
  for (size_t i = 0; i < fill.block.size(); ++i) {
    fill.block[i] = pixel[i % pixel_bytes];
  }
  command.may_use_usm(box.start);
  command.submit_or_record([=](cpudev_queue queue, auto... rest) {
    return cpudev_queue_parallel_for(queue, std::uint64_t{region[1]} * region[2],
                                     divide_up(RowFill::least_shared_bytes, row_bytes),
                                     RowFill::run, new RowFill(fill), RowFill::destroy, rest...);
  });
}

} // namespace cpudev::opencl
