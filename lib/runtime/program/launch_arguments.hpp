#pragma once

#include "program/kernel.hpp"
#include "target/kernel_format.hpp"

#include <cpudev/check.h>
#include <cpudev/launch.h>

#include <cstring>
#include <memory>

namespace cpudev::program {

/// A launch's own copy of its arguments, checked and laid out as the kernel declares, and the
/// layout of its local memory.
class Arguments {
public:
  Arguments(const cpudev_launch &launch, const Kernel &kernel);

  /// The amount that a local argument asks for. Valid until place_local_memory().
  std::uint64_t local_bytes(std::uint32_t slot) const noexcept {
    std::uint64_t size = 0;
    std::memcpy(&size, data() + slot, sizeof size);
    return size;
  }

  /// For one of the kernel's `image_mode_slots`.
  std::uint32_t image_mode(std::uint32_t slot) const noexcept {
    std::uint32_t bits = 0;
    std::memcpy(&bits, data() + slot, sizeof bits);
    return bits;
  }

  /// Only for a checked kernel: what came with a pointer, or the size of local memory.
  cpudev_extent extent(const Kernel &kernel, std::size_t parameter) const noexcept {
    cpudev_extent given{};
    std::memcpy(&given, data() + extent_offset(kernel, parameter), sizeof given);
    return given;
  }

  /// Call it once. The arguments follow the memory of the form, and the `extra` of the launch.
  void place_local_memory(const Kernel &kernel, const Form &form, std::uint64_t extra) {
    limits::local_memory.check(extra);
    limits::local_memory.check(form.local_memory_size + extra);
    total_local_size_ = fixed_local_size_ =
        static_cast<std::uint32_t>(form.local_memory_size + extra);
    for (const std::uint32_t slot : kernel.local_slots) {
      place_local(slot);
    }
  }

  const std::byte *data() const noexcept { return large_ ? large_[0].bytes : small_; }

  /// The fixed size leaves out the local memory of arguments; the total includes it.
  std::uint32_t fixed_local_size() const noexcept { return fixed_local_size_; }
  std::uint32_t total_local_size() const noexcept { return total_local_size_; }

private:
  /// A checked kernel's extents follow its arguments, as they may in a launch's packed ones.
  static std::size_t extent_offset(const Kernel &kernel, std::size_t parameter) noexcept {
    return kernel.argument_size + parameter * sizeof(cpudev_extent);
  }

  void copy_with_extents(const cpudev_launch &launch, const Kernel &kernel);
  void copy_each(const cpudev_launch &launch, const Kernel &kernel, std::byte *block);
  void copy_packed(const cpudev_launch &launch, const Kernel &kernel, std::byte *block);
  void place_local(std::uint32_t slot);

  /// Aligned for the widest vector type.
  struct alignas(128) Block {
    std::byte bytes[128];
  };

  std::unique_ptr<Block[]> large_;
  std::uint32_t fixed_local_size_ = 0;
  std::uint32_t total_local_size_ = 0;
  alignas(target::argument_alignment) std::byte small_[128];
};

} // namespace cpudev::program
