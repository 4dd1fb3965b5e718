#pragma once

#include "core/device.hpp"

#include <span>

namespace cpudev::opencl {

/// The output of a build, whether just made or read back from the application's stored copy.
struct Binary {
  /// The traits are the build options that the driver acts on, and so must store with the code.
  static constexpr std::uint32_t partial_groups = 1, flush_to_zero = 2, argument_info = 4,
                                 open_to_link_options = 8;

  /// Checks and loads what write() wrote. Fails with CL_INVALID_BINARY.
  static Binary read(const Device &device, std::span<const unsigned char> stored);

  /// These two may run the compiler, for an executable that has just been built.
  size_t stored_size() const;
  void write(unsigned char *stored) const;

  bool has(std::uint32_t any_of) const noexcept { return (traits & any_of) != 0; }
  bool is_executable() const noexcept { return type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE; }

  /// Returns an executable's kernel names, separated by semicolons.
  std::string kernel_names() const {
    return ask_text(cpudev_program_get_info, loaded.get(), CPUDEV_PROGRAM_INFO_KERNEL_NAMES);
  }

  size_t kernel_count() const {
    return ask<std::uint32_t>(cpudev_program_get_info, loaded.get(),
                              CPUDEV_PROGRAM_INFO_NUM_KERNELS);
  }

  bool has_initializer() const {
    return ask<cpudev_bool>(cpudev_program_get_info, loaded.get(),
                            CPUDEV_PROGRAM_INFO_HAS_INITIALIZER) != 0;
  }

  size_t variables_size() const {
    return static_cast<size_t>(ask<std::uint64_t>(cpudev_program_get_info, loaded.get(),
                                                  CPUDEV_PROGRAM_INFO_VARIABLES_SIZE));
  }

  cl_program_binary_type type = CL_PROGRAM_BINARY_TYPE_NONE;
  std::uint32_t traits = 0;
  /// The code is a kernel library for an executable, and otherwise an object. It is empty for an
  /// executable that has just been built, which has `build` instead.
  std::vector<unsigned char> code;
  Owned<cpudev_build, cpudev_build_release> build;
  /// An executable's code is loaded at once.
  Owned<cpudev_program, cpudev_program_release> loaded;
};

} // namespace cpudev::opencl
