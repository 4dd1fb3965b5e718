#include "core/kernel.hpp"

#include "os/fork_guard.hpp"

#include <algorithm>
#include <ranges>

namespace cpudev::opencl {
namespace {

std::vector<Parameter> read_parameters(const Kernel::Code &code) {
  std::vector<Parameter> parameters(code.fact<std::uint32_t>(CPUDEV_KERNEL_INFO_NUM_PARAMETERS));
  for (std::uint32_t index = 0; index < parameters.size(); ++index) {
    Parameter &parameter = parameters[index];
    parameter = {code.parameter_fact(index, CPUDEV_PARAMETER_INFO_KIND),
                 code.parameter_fact(index, CPUDEV_PARAMETER_INFO_OFFSET),
                 code.parameter_fact(index, CPUDEV_PARAMETER_INFO_SIZE)};
    if (parameter.kind == CPUDEV_PARAMETER_IMAGE) {
      parameter.image_type =
          target::image_type_named(code.parameter_text(index, CPUDEV_PARAMETER_INFO_TYPE_NAME));
      require(parameter.image_type != nullptr, CL_INVALID_KERNEL_DEFINITION,
              "a parameter of the kernel is an image of an unknown type");
      parameter.image_access =
          target::image_access(code.parameter_fact(index, CPUDEV_PARAMETER_INFO_QUALIFIERS));
    }
  }
  return parameters;
}

cpudev_launch_flags launch_flags(const Binary &binary) noexcept {
  cpudev_launch_flags flags = 0;
  if (!binary.has(Binary::partial_groups)) {
    flags |= CPUDEV_LAUNCH_WHOLE_GROUPS;
  }
  if (binary.has(Binary::flush_to_zero)) {
    flags |= CPUDEV_LAUNCH_FLUSH_TO_ZERO;
  }
  return flags;
}

std::string kernel_names(Program &program) {
  const os::ForkSafeLock lock(program.mutex);
  return program.any_executable().kernel_names();
}

} // namespace

Kernel::Kernel(Program &owner, const char *name) : program(share(owner)) {
  const os::ForkSafeLock lock(owner.mutex);
  owner.any_executable();
  bool is_missing_somewhere = false;
  for (size_t i = 0; i < owner.builds.size(); ++i) {
    if (!owner.builds[i].has_executable()) {
      continue;
    }
    const Binary &binary = *owner.builds[i].binary;
    Code code{owner.devices[i].get(), launch_flags(binary), {}};
    const cpudev_status status = cpudev_program_get_kernel(binary.loaded, name, code.native.out());
    if (status == CPUDEV_ERROR_NOT_FOUND) {
      is_missing_somewhere = true;
    } else {
      check(status);
      code.is_checked = code.fact<cpudev_checks>(CPUDEV_KERNEL_INFO_CHECKS) != 0;
      codes.push_back(std::move(code));
      has_argument_info |= binary.has(Binary::argument_info);
    }
  }
  require(!codes.empty(), CL_INVALID_KERNEL_NAME, cpudev_error_message());
  std::vector<Parameter> parameters = read_parameters(any_code());
  const auto agrees = [&](const Code &code) { return read_parameters(code) == parameters; };
  require(!is_missing_somewhere && std::all_of(codes.begin() + 1, codes.end(), agrees),
          CL_INVALID_KERNEL_DEFINITION, "the kernel differs between the program's devices");

  arguments = {std::move(parameters),
               any_code().fact<std::uint32_t>(CPUDEV_KERNEL_INFO_ARGUMENT_SIZE)};
  ++owner.kernel_count;
}

const Kernel::Code &Kernel::code_for(const Device &device) const {
  for (const Device *next = &device; next != nullptr; next = next->parent.get()) {
    for (const Code &code : codes) {
      if (code.device == next) {
        return code;
      }
    }
  }
  fail(CL_INVALID_PROGRAM_EXECUTABLE, "the program has no executable for the device");
}

Ref<Kernel> Kernel::clone() const {
  Ref<Kernel> copy = Ref<Kernel>::make(*program, any_code().text(CPUDEV_KERNEL_INFO_NAME).c_str());
  copy->arguments = arguments;
  return copy;
}

std::vector<Ref<Kernel>> make_all_kernels(Program &program) {
  const std::string names = kernel_names(program);
  std::vector<Ref<Kernel>> kernels;
  for (const auto name : std::views::split(names, ';')) {
    try {
      kernels.push_back(Ref<Kernel>::make(program, std::string(name.begin(), name.end()).c_str()));
    } catch (const Error &error) {
      if (error.code != CL_INVALID_KERNEL_DEFINITION) {
        throw;
      }
    }
  }
  return kernels;
}

} // namespace cpudev::opencl
