// Making images, and the boxes of pixels that commands work on.
#pragma once

#include "core/command.hpp"
#include "core/pixel.hpp"

namespace cpudev::opencl {

/// Makes an image that uses or copies `host_ptr` as the flags say. The layout's declared pitches
/// are those of `host_ptr`, and this chooses the others.
Ref<MemoryObject> make_image(Context &context, cl_mem_flags flags, ImageLayout layout,
                             void *host_ptr);

/// Makes an image in the memory of a buffer or of another image, where the layout must fit.
Ref<MemoryObject> make_image_view(MemoryObject &whole, cl_mem_flags flags,
                                  const ImageLayout &layout);

/// The first pixel of a box, and the way to the others.
struct PixelBox {
  std::byte *start;
  Strides strides;
};

/// Returns the shape of a copy of `region` between two boxes.
cpudev_rect shape_of(const PixelBox &to, const PixelBox &from, const Extent &region,
                     size_t pixel_bytes) noexcept;

void submit_image_fill(Command &command, const PixelBox &box, const Extent &region,
                       const Pixel &pixel, size_t pixel_bytes);

} // namespace cpudev::opencl
