#include "core/compilation.hpp"

namespace cpudev::opencl {
namespace {

/// The copy has variables of its own, with their initial values.
std::shared_ptr<const Binary> load_again(const Device &device, const Binary &executable) {
  std::vector<unsigned char> stored(executable.stored_size());
  executable.write(stored.data());
  return std::make_shared<const Binary>(Binary::read(device, stored));
}

} // namespace

Compilation::Compilation(const BuildErrors &of_call, const char *given_options)
    : errors(of_call), options(given_options != nullptr ? given_options : "") {
  const cpudev_status status = cpudev_build_parse_options(given_options, &flags_);
  if (status != CPUDEV_ERROR_INVALID_BUILD_OPTIONS) {
    check(status);
  }
}

std::uint32_t Compilation::source_traits() const {
  const bool has_partial_groups =
      spirv.empty() ? has(CPUDEV_BUILD_PARTIAL_GROUPS) : !has(CPUDEV_BUILD_UNIFORM_GROUPS);
  return (has_partial_groups ? Binary::partial_groups : 0) |
         (has(CPUDEV_BUILD_FLUSH_TO_ZERO) ? Binary::flush_to_zero : 0) |
         (has(CPUDEV_BUILD_ARGUMENT_INFO) ? Binary::argument_info : 0);
}

/// A launch flushes subnormals in all of its code or in none, so every input must allow it.
std::uint32_t Compilation::link_traits() const {
  // A link may change objects, but only those libraries that were made with -enable-link-options.
  bool may_change =
      makes != CL_PROGRAM_BINARY_TYPE_LIBRARY || has(CPUDEV_BUILD_ENABLE_LINK_OPTIONS);
  std::uint32_t common = Binary::partial_groups | Binary::flush_to_zero;
  bool has_argument_info = has(CPUDEV_BUILD_ARGUMENT_INFO);
  for (const auto &input : inputs) {
    common &= input->traits;
    has_argument_info |= input->has(Binary::argument_info);
    may_change &= input->type != CL_PROGRAM_BINARY_TYPE_LIBRARY ||
                  input->has(Binary::open_to_link_options | Binary::flush_to_zero);
  }
  return common | (has_argument_info ? Binary::argument_info : 0) |
         (may_change && has(CPUDEV_BUILD_FLUSH_TO_ZERO) ? Binary::flush_to_zero : 0) |
         (may_change && makes == CL_PROGRAM_BINARY_TYPE_LIBRARY ? Binary::open_to_link_options : 0);
}

std::shared_ptr<const Binary> Compilation::compile(const Device &device, std::string &log) const {
  if (inputs.size() == 1 && inputs[0]->is_executable()) {
    return is_rebuild && inputs[0]->variables_size() != 0 ? load_again(device, *inputs[0])
                                                          : inputs[0];
  }
  std::vector<cpudev_build_input> objects;
  if (!spirv.empty()) {
    objects.push_back({nullptr, spirv.data(), spirv.size()});
  }
  for (const auto &input : inputs) {
    objects.push_back({nullptr, input->code.data(), input->code.size()});
  }
  auto binary = std::make_shared<Binary>();
  binary->type = makes;
  binary->traits = inputs.empty() ? source_traits() : link_traits();

  cpudev_build_desc desc{};
  desc.struct_size = sizeof desc;
  desc.kind = binary->is_executable() ? CPUDEV_BUILD_ON_DEMAND : CPUDEV_BUILD_OBJECT;
  desc.source = source;
  desc.options = options.c_str();
  desc.headers = headers.data();
  desc.header_count = static_cast<std::uint32_t>(headers.size());
  desc.objects = objects.data();
  desc.object_count = static_cast<std::uint32_t>(objects.size());
  Owned<cpudev_build, cpudev_build_release> build;
  check(translate(cpudev_build_create(device.native, &desc, build.out()),
                  CPUDEV_ERROR_COMPILER_NOT_AVAILABLE, errors.unavailable));

  log = ask_text(cpudev_build_get_info, build.get(), CPUDEV_BUILD_INFO_LOG);
  const auto verdict =
      ask<cpudev_status>(cpudev_build_get_info, build.get(), CPUDEV_BUILD_INFO_STATUS);
  require(verdict == CPUDEV_SUCCESS,
          verdict == CPUDEV_ERROR_INVALID_BUILD_OPTIONS ? errors.options : errors.failure, "");
  if (!binary->is_executable()) {
    binary->code = ask_list<std::vector<unsigned char>>(cpudev_build_get_info, build.get(),
                                                        CPUDEV_BUILD_INFO_OUTPUT);
    return binary;
  }
  if (cpudev_program_load_build(device.native, build, binary->loaded.out()) != CPUDEV_SUCCESS) {
    fail(errors.failure, cpudev_error_message());
  }
  binary->build = std::move(build);
  return binary;
}

cl_int Compilation::run(const Device &device, Build &build) const noexcept try {
  build.status = CL_BUILD_ERROR;
  build.options = options;
  try {
    build.binary = compile(device, build.log);
  } catch (const Error &error) {
    build.log += error.reason;
    return error.code;
  }
  build.status = CL_BUILD_SUCCESS;
  return CL_SUCCESS;
} catch (const std::exception &) {
  return CL_OUT_OF_HOST_MEMORY;
}

} // namespace cpudev::opencl
