#pragma once

#include "program/kernel.hpp"
#include "target/kernel_format.hpp"

#include <cpudev/launch.h>

#include <memory>

namespace cpudev::program {

/// A launch's own copy of its arguments, checked and laid out as the kernel declares, and the
/// layout of its local memory.
class Arguments {
public:
  Arguments(const cpudev_launch &launch, const Kernel &kernel);

  const std::byte *data() const noexcept { return large_ ? large_[0].bytes : small_; }

  /// The fixed size leaves out the local memory of arguments; the total includes it.
  std::uint32_t fixed_local_size() const noexcept { return fixed_local_size_; }
  std::uint32_t total_local_size() const noexcept { return total_local_size_; }

private:
  void copy_each(const cpudev_launch &launch, const Kernel &kernel, std::byte *block);
  void copy_packed(const cpudev_launch &launch, const Kernel &kernel, std::byte *block);
  void place_local(std::uint64_t size, std::byte *slot);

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
