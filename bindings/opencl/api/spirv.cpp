// Programs made from SPIR-V, and the device's queries about it.
#include "api/spirv.hpp"

#include "api/entry.hpp"
#include "api/icd.hpp"
#include "core/program.hpp"
#include "os/fork_guard.hpp"
#include "target/spirv_support.hpp"

namespace cpudev::opencl {
namespace {

// Of cl_khr_spirv_queries, which Debian 12's headers lack.
constexpr cl_device_info spirv_instruction_sets_query = 0x12B9;
constexpr cl_device_info spirv_extensions_query = 0x12BA;
constexpr cl_device_info spirv_capabilities_query = 0x12BB;

std::vector<cl_name_version> spirv_versions() {
  std::vector<cl_name_version> versions;
  for (cl_uint minor = 0; minor <= target::newest_spirv_minor; ++minor) {
    versions.push_back({CL_MAKE_VERSION(1, minor, 0), "SPIR-V"});
  }
  return versions;
}

Result<cl_program> create_program_with_il(Context &context, const void *il, size_t length) {
  require(runs_spirv(*context.devices.front()), CL_INVALID_OPERATION,
          "the device takes no SPIR-V; `cpudev info` says what to install");
  require(il != nullptr && length != 0, CL_INVALID_VALUE, "il is NULL or empty");
  if (cpudev_spirv_check(il, length) != CPUDEV_SUCCESS) {
    fail(CL_INVALID_VALUE, cpudev_error_message());
  }
  Ref<Program> program = Ref<Program>::make(context, context.devices, Program::Origin::spirv);
  program->spirv.assign(static_cast<const char *>(il), static_cast<const char *>(il) + length);
  return {publish(std::move(program))};
}

void set_specialization_constant(Program &program, cl_uint id, size_t size, const void *value) {
  require(runs_spirv(*program.devices.front()), CL_INVALID_OPERATION, "the device takes no SPIR-V");
  require(program.origin == Program::Origin::spirv, CL_INVALID_PROGRAM,
          "the program was not made from SPIR-V");
  const os::ForkSafeLock lock(program.mutex);
  std::vector<char> &module = program.specialized_spirv;
  if (module.empty()) {
    module = program.spirv;
  }
  check(translate(cpudev_spirv_set_constant(module.data(), module.size(), id, value, size),
                  CPUDEV_ERROR_NOT_FOUND, CL_INVALID_SPEC_ID));
}

} // namespace

bool runs_spirv(const Device &device) {
  size_t size = 0;
  return cpudev_device_get_info(device.native, CPUDEV_DEVICE_INFO_IL_VERSION, 0, nullptr, &size) ==
         CPUDEV_SUCCESS;
}

std::optional<Answer> describe_spirv(const Device &device, cl_device_info query) {
  const auto if_offered = [&](const Answer &answer) {
    return runs_spirv(device) ? std::optional(answer) : std::nullopt;
  };
  switch (query) {
  case CL_DEVICE_IL_VERSION:
    return if_offered(target::spirv_versions).value_or("");
  case CL_DEVICE_ILS_WITH_VERSION:
    return if_offered(spirv_versions()).value_or(Answer());
  case spirv_instruction_sets_query:
    return if_offered(target::spirv_instruction_sets);
  case spirv_extensions_query:
    return if_offered(target::spirv_extensions);
  case spirv_capabilities_query:
    return if_offered(target::spirv_capabilities);
  default:
    return std::nullopt;
  }
}

void add_spirv_calls(cl_icd_dispatch &table) noexcept {
  table.clCreateProgramWithIL = entry<create_program_with_il>;
  table.clSetProgramSpecializationConstant = entry<set_specialization_constant>;
}

} // namespace cpudev::opencl
