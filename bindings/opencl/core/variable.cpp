#include "core/variable.hpp"

#include "os/fork_guard.hpp"

namespace cpudev::opencl {
namespace {

std::shared_ptr<const Binary> executable_for(Program &program, const Device &device) {
  const os::ForkSafeLock lock(program.mutex);
  for (const Device *next = &device; next != nullptr; next = next->parent.get()) {
    if (contains(program.devices, *next) && program.build_for(*next).has_executable()) {
      return program.build_for(*next).binary;
    }
  }
  fail(CL_INVALID_PROGRAM_EXECUTABLE, "the program has no executable for the device");
}

} // namespace

Variable::Variable(Program &program, const Device &device, const char *name)
    : binary(executable_for(program, device)) {
  void *address = nullptr;
  check(translate(cpudev_program_get_variable(binary->loaded, name, &address, &size),
                  CPUDEV_ERROR_NOT_FOUND, CL_INVALID_ARG_VALUE));
  data = static_cast<std::byte *>(address);
}

} // namespace cpudev::opencl
