#pragma once

#include "buffer.hpp"
#include "program.hpp"

namespace cpudev::opencl {

struct Kernel {
  using Handle = cl_kernel;
  static constexpr cl_int invalid = CL_INVALID_KERNEL;

  /// The kernel as one device's executable has it.
  struct Code {
    const Device *device;
    cpudev_launch_flags flags;
    Owned<cpudev_kernel, cpudev_kernel_release> native;
  };

  struct Parameter {
    std::uint32_t kind;
    /// Of its slot in the arguments.
    std::uint32_t offset;
    std::uint32_t size;
    bool is_sampler;

    bool operator==(const Parameter &) const = default;
  };

  /// What the application has set, and all that a clone copies.
  struct Arguments {
    /// As a launch takes them.
    std::vector<std::byte> packed;
    /// By parameter. OpenCL forbids a kernel to keep its buffers alive.
    std::vector<WeakRef<Buffer>> buffers;
    std::vector<bool> is_set;
    size_t set_count = 0;
  };

  Kernel(Program &owner, const char *name);
  ~Kernel() { --program->kernel_count; }

  Context &context() const noexcept { return program->context(); }

  /// The code for a device, or else for the nearest one that it was split from.
  const Code &code_for(const Device &device) const;
  const Parameter &parameter(cl_uint index) const;

  Ref<Program> program;
  /// Never empty.
  std::vector<Code> codes;
  std::vector<Parameter> parameters;
  bool has_argument_info = false;
  Arguments arguments;
};

} // namespace cpudev::opencl
