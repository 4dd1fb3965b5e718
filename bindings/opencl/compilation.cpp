#include "compilation.hpp"

#include "text.hpp"

namespace cpudev::opencl {

Compilation::Compilation(const BuildErrors &of_call, const char *given_options)
    : errors(of_call), options(given_options != nullptr ? given_options : ""),
      words_(split(options, " \t\r\n\"'")) {}

bool Compilation::has_option(std::string_view name) const {
  return std::find(words_.begin(), words_.end(), name) != words_.end();
}

std::uint32_t Compilation::traits() const {
  const bool is_version_3 = has_option("-cl-std=CL3.0") || has_option("-cl-std=cl3.0");
  bool has_partial_groups =
      source == nullptr || (is_version_3 && !has_option("-cl-uniform-work-group-size"));
  bool flushes = source == nullptr;
  bool has_argument_info = has_option("-cl-kernel-arg-info");
  for (const auto &input : inputs) {
    has_partial_groups &= input->has(Binary::partial_groups);
    flushes &= input->has(Binary::flush_to_zero);
    has_argument_info |= input->has(Binary::argument_info);
  }
  // Each of these implies the one before.
  flushes |= has_option("-cl-denorms-are-zero") || has_option("-cl-unsafe-math-optimizations") ||
             has_option("-cl-fast-relaxed-math");
  return (has_partial_groups ? Binary::partial_groups : 0) | (flushes ? Binary::flush_to_zero : 0) |
         (has_argument_info ? Binary::argument_info : 0);
}

std::shared_ptr<const Binary> Compilation::compile(const Device &device, std::string &log) const {
  if (inputs.size() == 1 && inputs[0]->is_executable()) {
    return inputs[0];
  }
  std::vector<cpudev_build_input> objects;
  objects.reserve(inputs.size());
  for (const auto &input : inputs) {
    objects.push_back({nullptr, input->code.data(), input->code.size()});
  }
  auto binary = std::make_shared<Binary>();
  binary->type = makes;
  binary->traits = traits();

  cpudev_build_desc desc{};
  desc.struct_size = sizeof desc;
  desc.kind = binary->is_executable() ? CPUDEV_BUILD_PROGRAM : CPUDEV_BUILD_OBJECT;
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
  binary->code = ask_list<std::vector<unsigned char>>(cpudev_build_get_info, build.get(),
                                                      CPUDEV_BUILD_INFO_OUTPUT);
  if (binary->is_executable() &&
      cpudev_program_load_build(device.native, build, binary->loaded.out()) != CPUDEV_SUCCESS) {
    fail(errors.failure, cpudev_error_message());
  }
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
