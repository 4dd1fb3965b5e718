#include "program/program.hpp"

#include "program/kernel_forms.hpp"

namespace cpudev::program {

Program::Program() = default;
Program::Program(Program &&) noexcept = default;
Program::~Program() = default;

void Program::add_kernel(std::string_view name, const cpudev_kernel_desc *record) {
  if (name.empty() || name.find(';') != name.npos) {
    fail(CPUDEV_ERROR_INVALID_BINARY, "the kernel name \"", name, "\" is empty or has a ';'");
  }
  if (!kernels.emplace(name, record).second) {
    fail(CPUDEV_ERROR_INVALID_BINARY, "two kernels are called \"", name, '"');
  }
  if (name != target::initializer_kernel) {
    kernel_names += concat(kernel_names.empty() ? "" : ";", name);
  }
}

} // namespace cpudev::program
