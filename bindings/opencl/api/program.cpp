// Creating and querying programs.
#include "core/program.hpp"
#include "api/device.hpp"
#include "api/entry.hpp"
#include "api/icd.hpp"
#include "os/fork_guard.hpp"

#include <algorithm>
#include <cstring>

namespace cpudev::opencl {
namespace {

Result<cl_program> create_program_with_source(Context &context, cl_uint count, const char **strings,
                                              const size_t *lengths) {
  require(count != 0 && strings != nullptr, CL_INVALID_VALUE, "there are no strings");
  Ref<Program> program = Ref<Program>::make(context, context.devices, Program::Origin::source);
  for (cl_uint i = 0; i < count; ++i) {
    require(strings[i] != nullptr, CL_INVALID_VALUE, "a string is NULL");
    const bool has_length = lengths != nullptr && lengths[i] != 0;
    // A NUL ends the text, because applications often pass the size of the array that holds it.
    program->source.append(strings[i],
                           has_length ? strnlen(strings[i], lengths[i]) : std::strlen(strings[i]));
  }
  return {publish(std::move(program))};
}

Result<cl_program> create_program_with_binary(Context &context, cl_uint count,
                                              const cl_device_id *list, const size_t *lengths,
                                              const unsigned char **binaries, cl_int *statuses) {
  require(count != 0, CL_INVALID_VALUE, "there are no devices");
  Ref<Program> program = Ref<Program>::make(context, choose_devices(context.devices, count, list),
                                            Program::Origin::binary);
  require(lengths != nullptr && binaries != nullptr, CL_INVALID_VALUE,
          "lengths or binaries is NULL");
  cl_int first_error = CL_SUCCESS;
  for (cl_uint i = 0; i < count; ++i) {
    cl_int status = CL_SUCCESS;
    try {
      require(lengths[i] != 0 && binaries[i] != nullptr, CL_INVALID_VALUE, "a binary is empty");
      const std::span stored(binaries[i], lengths[i]);
      // Devices with one binary share its variables, as those of one build do.
      const bool repeats = i != 0 && program->builds[i - 1].binary &&
                           std::ranges::equal(stored, std::span(binaries[i - 1], lengths[i - 1]));
      program->builds[i].binary =
          repeats ? program->builds[i - 1].binary
                  : std::make_shared<const Binary>(Binary::read(*program->devices[i], stored));
    } catch (...) {
      status = report_exception(&context);
    }
    if (statuses != nullptr) {
      statuses[i] = status;
    }
    first_error = first_error != CL_SUCCESS ? first_error : status;
  }
  return {first_error == CL_SUCCESS ? publish(std::move(program)) : nullptr, first_error};
}

Result<cl_program> create_program_with_built_in_kernels(Context &context, cl_uint count,
                                                        const cl_device_id *list, const char *) {
  require(count != 0, CL_INVALID_VALUE, "there are no devices");
  choose_devices(context.devices, count, list);
  fail(CL_INVALID_VALUE, "the device has no built-in kernels");
}

Answer describe_program(Program &program, cl_program_info query) {
  switch (query) {
  case CL_PROGRAM_REFERENCE_COUNT:
    return reference_count(program);
  case CL_PROGRAM_CONTEXT:
    return handle_of(program.owner);
  case CL_PROGRAM_NUM_DEVICES:
    return static_cast<cl_uint>(program.devices.size());
  case CL_PROGRAM_DEVICES:
    return handles_of(program.devices);
  case CL_PROGRAM_SOURCE:
    return program.source;
  case CL_PROGRAM_IL:
    return program.spirv;
  case CL_PROGRAM_NUM_KERNELS:
    return program.any_executable().kernel_count();
  case CL_PROGRAM_KERNEL_NAMES:
    return program.any_executable().kernel_names();
  case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    return program.any_executable().has_initializer();
  case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
    return false;
  default:
    unknown_query();
  }
}

/// Reading a binary may run the compiler, which is too slow to hold the program's mutex for.
std::vector<std::shared_ptr<const Binary>> binaries_of(Program &program) {
  const os::ForkSafeLock lock(program.mutex);
  std::vector<std::shared_ptr<const Binary>> binaries;
  binaries.reserve(program.builds.size());
  for (const Build &build : program.builds) {
    binaries.push_back(build.binary);
  }
  return binaries;
}

Answer binary_sizes(Program &program) {
  std::vector<size_t> sizes;
  for (const auto &binary : binaries_of(program)) {
    sizes.push_back(binary ? binary->stored_size() : 0);
  }
  return sizes;
}

void get_program_info(Program &program, cl_program_info query, size_t size, void *value,
                      size_t *size_ret) {
  if (query == CL_PROGRAM_BINARY_SIZES) {
    binary_sizes(program).deliver(size, value, size_ret);
    return;
  }
  if (query != CL_PROGRAM_BINARIES) {
    const os::ForkSafeLock lock(program.mutex);
    describe_program(program, query).deliver(size, value, size_ret);
    return;
  }
  // This answer is written through the pointers that `value` holds.
  const auto binaries = binaries_of(program);
  const size_t count = binaries.size();
  auto *const *destinations = static_cast<unsigned char *const *>(value);
  require(destinations == nullptr || size >= count * sizeof *destinations, CL_INVALID_VALUE,
          "param_value_size is too small");
  for (size_t i = 0; destinations != nullptr && i < count; ++i) {
    if (destinations[i] != nullptr && binaries[i]) {
      binaries[i]->write(destinations[i]);
    }
  }
  if (size_ret != nullptr) {
    *size_ret = count * sizeof *destinations;
  }
}

Answer get_build_info(Program &program, Device &device, cl_program_build_info query) {
  const os::ForkSafeLock lock(program.mutex);
  const Build &build = program.build_reported_for(device);
  switch (query) {
  case CL_PROGRAM_BUILD_STATUS:
    return build.status;
  case CL_PROGRAM_BUILD_OPTIONS:
    return build.options;
  case CL_PROGRAM_BUILD_LOG:
    return build.log;
  case CL_PROGRAM_BINARY_TYPE:
    return build.binary ? build.binary->type : cl_program_binary_type{CL_PROGRAM_BINARY_TYPE_NONE};
  case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
    return build.has_executable() ? build.binary->variables_size() : 0;
  default:
    unknown_query();
  }
}

} // namespace

void add_program_calls(cl_icd_dispatch &table) noexcept {
  table.clCreateProgramWithSource = entry<create_program_with_source>;
  table.clCreateProgramWithBinary = entry<create_program_with_binary>;
  table.clCreateProgramWithBuiltInKernels = entry<create_program_with_built_in_kernels>;
  table.clRetainProgram = entry<retain_object<Program>>;
  table.clReleaseProgram = entry<release_object<Program>>;
  table.clGetProgramInfo = entry<get_program_info>;
  table.clGetProgramBuildInfo = entry<get_build_info>;
}

} // namespace cpudev::opencl
