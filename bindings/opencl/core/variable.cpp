#include "core/variable.hpp"

#include "os/fork_guard.hpp"

namespace cpudev::opencl {
namespace {

std::shared_ptr<const Binary> executable_for(Program &program, const Device &device) {
  const os::ForkSafeLock lock(program.mutex);
  const Build *build = program.build_used_by(device);
  require(build != nullptr && build->has_executable(), CL_INVALID_PROGRAM_EXECUTABLE,
          "the program has no executable for the device");
  return build->binary;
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
