#include "program/form_compiler.hpp"

#include "program/kernel.hpp"

namespace cpudev::program {
namespace {

LoadedForm form_in(Ref<Program> library, const std::string &kernel) {
  const auto found = library->kernels.find(kernel);
  if (found == library->kernels.end()) {
    fail(CPUDEV_ERROR_BUILD_FAILED, "the compiler left out the kernel \"", kernel, '"');
  }
  return {read_form(*found->second), std::move(library)};
}

} // namespace

BuildRequest FormCompiler::request_with(std::vector<std::string> arguments) const {
  BuildRequest request;
  request.options = manifest_.options;
  request.objects = {manifest_.object};
  request.target = manifest_.target;
  request.arguments = std::move(arguments);
  return request;
}

const Build &FormCompiler::complete_build() const {
  const bool is_optimized = machine_.settings.stored_code == StoredCode::optimized;
  const Build &complete = complete_build_.get([&] {
    Build built =
        run_build(machine_, request_with({is_optimized ? "--embed-bitcode" : "--fallback"}));
    built.check_success();
    return built;
  });
  is_complete_.store(is_optimized, std::memory_order_release);
  return complete;
}

LoadedForm FormCompiler::generic(const std::string &kernel) const {
  if (is_complete()) {
    const auto load = [this] { return load_library(machine_.isa, complete_build()); };
    return form_in(complete_library_.get(load), kernel);
  }
  const Build built = run_build(machine_, request_with({"--kernel", kernel}));
  return form_in(load_library(machine_.isa, built), kernel);
}

std::optional<LoadedForm> FormCompiler::specialized(const std::string &kernel,
                                                    const target::LaunchShape &shape,
                                                    Origin origin) const noexcept try {
  const BuildRequest request = request_with({"--kernel", kernel, "--launch-shape", shape.text()});
  const Build built = run_build(machine_, request, origin);
  if (built.status != CPUDEV_SUCCESS) {
    return std::nullopt;
  }
  return form_in(load_library(machine_.isa, built), kernel);
} catch (const std::exception &) {
  return std::nullopt;
}

} // namespace cpudev::program
