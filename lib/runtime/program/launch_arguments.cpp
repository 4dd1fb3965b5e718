#include "program/launch_arguments.hpp"

#include "target/image.hpp"

#include <algorithm>
#include <cstring>

namespace cpudev::program {
namespace {

template <class... Parts> [[noreturn]] void reject(const Kernel &kernel, const Parts &...parts) {
  fail(CPUDEV_ERROR_INVALID_ARGUMENTS, "kernel '", kernel.name, "' ", parts...);
}

/// Nearly every argument has 4 or 8 bytes, and a call of memcpy costs more than such a copy.
void copy_value(std::byte *to, const void *from, std::size_t size) noexcept {
  if (size == 8) {
    std::memcpy(to, from, 8);
  } else if (size == 4) {
    std::memcpy(to, from, 4);
  } else {
    std::memcpy(to, from, size);
  }
}

/// The inline buffer is aligned to 16 bytes. A type's size is a multiple of its alignment, so only
/// a parameter whose size is a multiple of 32 can need more.
bool fits_inline(const Kernel &kernel, std::size_t room) noexcept {
  const auto may_be_wide = [](const Parameter &parameter) { return parameter.size % 32 == 0; };
  return kernel.argument_size <= room &&
         (kernel.argument_size < 32 || std::ranges::none_of(kernel.parameters, may_be_wide));
}

void check_image(const Kernel &kernel, const Parameter &parameter, const std::byte *block) {
  target::ImageDescriptor image{};
  std::memcpy(&image, block + parameter.offset, sizeof image);
  const auto refuse = [&](const char *fault) {
    reject(kernel, "takes an image for '", parameter.name, "', and was given one ", fault);
  };
  if (!image.format.is_supported()) {
    refuse("of a format that is not supported");
  }
  if (target::image_access(parameter.qualifiers) != target::ImageAccess::read_only &&
      !image.format.is_writable()) {
    refuse("of a format that kernels cannot write");
  }
  const std::uint32_t longest = parameter.type_name == "image1d_buffer_t"
                                    ? target::longest_image_buffer
                                    : target::longest_image_axis;
  if (image.pixels == nullptr || std::ranges::min(image.size) == 0) {
    refuse("without pixels");
  }
  if (std::ranges::max(image.size) > longest) {
    refuse("that is too large");
  }
}

/// Kernels keep within an image only if its descriptor makes sense.
[[gnu::noinline]] void check_images(const Kernel &kernel, const std::byte *block) {
  for (const Parameter &parameter : kernel.parameters) {
    if (parameter.kind == CPUDEV_PARAMETER_IMAGE) {
      check_image(kernel, parameter, block);
    }
  }
}

cpudev_extent read_extent(const Kernel &kernel, const Parameter &parameter, const void *bytes) {
  cpudev_extent extent{};
  std::memcpy(&extent, bytes, sizeof extent);
  if ((extent.flags & ~std::uint32_t{CPUDEV_EXTENT_READ_ONLY}) != 0 || extent.reserved != 0 ||
      extent.size > PTRDIFF_MAX) {
    reject(kernel, "was given an extent for '", parameter.name, "' with a bad size or flags");
  }
  return extent;
}

} // namespace

[[gnu::noinline]] void Arguments::copy_with_extents(const cpudev_launch &launch,
                                                    const Kernel &kernel) {
  const std::size_t size = extent_offset(kernel, kernel.parameters.size());
  large_ = std::make_unique<Block[]>(size / sizeof(Block) + 1);
  auto *block = reinterpret_cast<std::byte *>(large_.get());
  const bool is_packed = launch.packed_arguments != nullptr || launch.packed_size != 0;
  is_packed ? copy_packed(launch, kernel, block) : copy_each(launch, kernel, block);
  check_images(kernel, block);
  for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
    const Parameter &parameter = kernel.parameters[index];
    const std::size_t offset = extent_offset(kernel, index);
    cpudev_extent extent{};
    if (parameter.is_local) {
      extent.size = static_cast<std::size_t>(local_bytes(parameter.offset));
    } else if (parameter.kind == CPUDEV_PARAMETER_POINTER && launch.packed_size == size) {
      extent = read_extent(kernel, parameter,
                           static_cast<const std::byte *>(launch.packed_arguments) + offset);
    } else if (parameter.kind == CPUDEV_PARAMETER_POINTER && !is_packed &&
               launch.arguments[index].size == sizeof extent) {
      extent = read_extent(kernel, parameter, launch.arguments[index].value);
    }
    std::memcpy(block + offset, &extent, sizeof extent);
  }
}

Arguments::Arguments(const cpudev_launch &launch, const Kernel &kernel) {
  if (kernel.checks != 0) [[unlikely]] {
    copy_with_extents(launch, kernel);
    return;
  }
  std::byte *block = small_;
  if (!fits_inline(kernel, sizeof small_)) [[unlikely]] {
    large_ =
        std::make_unique_for_overwrite<Block[]>((kernel.argument_size - 1) / sizeof(Block) + 1);
    block = reinterpret_cast<std::byte *>(large_.get());
  }
  if (launch.packed_arguments != nullptr || launch.packed_size != 0) {
    copy_packed(launch, kernel, block);
  } else {
    copy_each(launch, kernel, block);
  }
  if (!kernel.image_mode_slots.empty()) [[unlikely]] {
    check_images(kernel, block);
  }
}

void Arguments::copy_each(const cpudev_launch &launch, const Kernel &kernel, std::byte *block) {
  if (launch.argument_count != 0 && launch.arguments == nullptr) {
    fail(CPUDEV_ERROR_INVALID_NULL_POINTER, "arguments is NULL, but argument_count is ",
         launch.argument_count);
  }
  if (launch.argument_count != kernel.parameters.size()) {
    reject(kernel, "takes ", kernel.parameters.size(), " arguments, and was given ",
           launch.argument_count);
  }
  const cpudev_argument *argument = launch.arguments;
  for (const Parameter &parameter : kernel.parameters) {
    const auto [value, size] = *argument++;
    if (parameter.is_local) {
      if (value != nullptr) {
        reject(kernel, "takes an amount of local memory for '", parameter.name,
               "', so its value must be NULL");
      }
      const std::uint64_t amount = size;
      std::memcpy(block + parameter.offset, &amount, sizeof amount);
    } else if (value == nullptr) {
      reject(kernel, "takes a value for '", parameter.name, "', and was given NULL");
    } else if (size == parameter.size) [[likely]] {
      copy_value(block + parameter.offset, value, size);
    } else if (size == sizeof(cpudev_extent) && parameter.kind == CPUDEV_PARAMETER_POINTER) {
      const cpudev_extent extent = read_extent(kernel, parameter, value);
      copy_value(block + parameter.offset, static_cast<const void *>(&extent.start),
                 parameter.size);
    } else {
      reject(kernel, "takes ", parameter.size, " bytes for '", parameter.name, "', and was given ",
             size);
    }
  }
}

void Arguments::copy_packed(const cpudev_launch &launch, const Kernel &kernel, std::byte *block) {
  if (launch.packed_arguments == nullptr) {
    fail(CPUDEV_ERROR_INVALID_NULL_POINTER, "packed_arguments is NULL, but packed_size is ",
         launch.packed_size);
  }
  if (launch.argument_count != 0) {
    reject(kernel, "was given both arguments and packed_arguments");
  }
  if (launch.packed_size != kernel.argument_size &&
      launch.packed_size != extent_offset(kernel, kernel.parameters.size())) {
    reject(kernel, "takes ", kernel.argument_size, " bytes of packed arguments, and was given ",
           launch.packed_size);
  }
  std::memcpy(block, launch.packed_arguments, kernel.argument_size);
}

/// Reserves local memory for one argument, and tells the kernel where through its slot.
void Arguments::place_local(std::uint32_t slot) {
  const std::uint64_t size = local_bytes(slot);
  const std::uint64_t offset = round_up(total_local_size_, CPUDEV_LOCAL_ALIGNMENT);
  limits::local_memory.check(size);
  limits::local_memory.check(offset + size);
  total_local_size_ = static_cast<std::uint32_t>(offset + size);
  std::memcpy((large_ ? reinterpret_cast<std::byte *>(large_.get()) : small_) + slot, &offset,
              sizeof offset);
}

} // namespace cpudev::program
