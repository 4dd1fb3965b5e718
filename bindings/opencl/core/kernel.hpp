#pragma once

#include "core/kernel_arguments.hpp"
#include "core/program.hpp"

namespace cpudev::opencl {

struct Kernel {
  using Handle = cl_kernel;
  static constexpr cl_int invalid = CL_INVALID_KERNEL;

  /// The kernel in one device's executable.
  struct Code {
    template <class T> T fact(cpudev_kernel_info query) const {
      return ask<T>(cpudev_kernel_get_info, native.get(), query);
    }

    std::string text(cpudev_kernel_info query) const {
      return ask_text(cpudev_kernel_get_info, native.get(), query);
    }

    std::uint32_t parameter_fact(cl_uint index, cpudev_parameter_info query) const {
      return ask<std::uint32_t>(cpudev_kernel_get_parameter_info, native.get(), index, query);
    }

    std::string parameter_text(cl_uint index, cpudev_parameter_info query) const {
      return ask_text(cpudev_kernel_get_parameter_info, native.get(), index, query);
    }

    const Device *device;
    cpudev_launch_flags flags;
    Owned<cpudev_kernel, cpudev_kernel_release> native;
    bool is_checked = false;
  };

  /// Fails unless every executable of the program has the kernel, with the same parameters.
  Kernel(Program &owner, const char *name);
  ~Kernel() { --program->kernel_count; }

  Context &context() const noexcept { return program->context(); }
  /// Use this for what is the same on every device, such as names.
  const Code &any_code() const noexcept { return codes.front(); }
  /// Returns the code for a device, or else for the nearest device that it was split from.
  const Code &code_for(const Device &device) const;
  Ref<Kernel> clone() const;

  Ref<Program> program;
  /// The list is never empty.
  std::vector<Code> codes;
  bool has_argument_info = false;
  KernelArguments arguments;
};

/// Makes each kernel of the program, except those that differ between its devices.
std::vector<Ref<Kernel>> make_all_kernels(Program &program);

} // namespace cpudev::opencl
