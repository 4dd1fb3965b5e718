#pragma once

#include "device.hpp"

#include <span>

namespace cpudev::opencl {

/// What a build made, or what the application stored of one.
struct Binary {
  /// Build options that the driver acts on, and so must store with the code.
  static constexpr std::uint32_t partial_groups = 1, flush_to_zero = 2, argument_info = 4,
                                 open_to_link_options = 8;

  /// Checks and loads what write() wrote. Fails with CL_INVALID_BINARY.
  static Binary read(const Device &device, std::span<const unsigned char> stored);

  size_t stored_size() const noexcept;
  void write(unsigned char *stored) const noexcept;

  bool has(std::uint32_t any_of) const noexcept { return (traits & any_of) != 0; }
  bool is_executable() const noexcept { return type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE; }

  cl_program_binary_type type = CL_PROGRAM_BINARY_TYPE_NONE;
  std::uint32_t traits = 0;
  /// A kernel library if this is an executable, and otherwise an object.
  std::vector<unsigned char> code;
  /// An executable's code, loaded.
  Owned<cpudev_program, cpudev_program_release> loaded;
};

} // namespace cpudev::opencl
