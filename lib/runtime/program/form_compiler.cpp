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

FormCompiler::FormCompiler(const host::Machine &machine, target::Manifest manifest)
    : machine_(machine), manifest_(std::move(manifest)) {
  for (const target::ManifestKernel &kernel : manifest_.kernels) {
    timeouts_.try_emplace(kernel.signature.name);
  }
}

BuildRequest FormCompiler::request_with(std::vector<std::string> arguments) const {
  BuildRequest request;
  request.options = manifest_.options;
  request.objects = {manifest_.object};
  request.target = manifest_.target;
  request.arguments = std::move(arguments);
  return request;
}

Build FormCompiler::build_form(const std::string &kernel, std::vector<std::string> arguments,
                               Origin origin) const {
  arguments.insert(arguments.begin(), {"--kernel", kernel});
  const BuildRequest request = request_with(std::move(arguments));
  const os::Lazy<Build> &timeout = timeouts_.at(kernel);
  if (const Build *earlier = timeout.peek()) {
    const Build cached = run_build(machine_, request, Origin::cache);
    return cached.is_cached ? cached : *earlier;
  }
  Build built = run_build(machine_, request, origin);
  if (built.timed_out) {
    timeout.get([&] { return built; });
  }
  return built;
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
  const Build built = build_form(kernel, {}, Origin::cache_or_compiler);
  return form_in(load_library(machine_.isa, built), kernel);
}

std::optional<LoadedForm> FormCompiler::specialized(const std::string &kernel,
                                                    const target::LaunchShape &shape,
                                                    Origin origin) const noexcept try {
  const Build built = build_form(kernel, {"--launch-shape", shape.text()}, origin);
  if (built.status != CPUDEV_SUCCESS) {
    return std::nullopt;
  }
  return form_in(load_library(machine_.isa, built), kernel);
} catch (const std::exception &) {
  return std::nullopt;
}

} // namespace cpudev::program
