#include "program/on_demand.hpp"

#include "program/launch.hpp"

namespace cpudev::program {
namespace {

/// Whether the output of an on-demand build has been asked for since the last one began.
constinit std::atomic<bool> stores_outputs{false};

Build run_public_build(const host::Machine &machine, BuildRequest request, bool is_on_demand) {
  if (!request.makes_object) {
    request.arguments = {"--embed-bitcode"};
  }
  if (!is_on_demand || machine.settings.specialization == Specialization::never) {
    return run_build(machine, request);
  }
  BuildRequest with_fallback = request;
  with_fallback.arguments.emplace_back("--fallback");
  request.arguments.emplace_back("--manifest");
  if (machine.settings.stored_code != StoredCode::fallback) {
    return run_build(machine, request);
  }
  // Either result serves. A caller that stores one program mostly stores the next, and making its
  // output at once saves a process.
  const bool will_be_stored = stores_outputs.exchange(false, std::memory_order_relaxed);
  Build cached = run_build(machine, will_be_stored ? request : with_fallback, Origin::cache);
  if (cached.is_cached) {
    return cached;
  }
  return run_build(machine, will_be_stored ? with_fallback : request);
}

/// Under CPUDEV_CHECK, every form is compiled with checks. Code that was stored without them then
/// serves only if none can be compiled.
std::optional<target::Manifest> read_manifest(const host::Machine &machine,
                                              std::string_view bytes) {
  std::optional<target::Manifest> manifest = target::Manifest::decode(bytes);
  if (manifest && machine.checking.checks != 0) {
    for (target::ManifestKernel &kernel : manifest->kernels) {
      if (kernel.signature.checks == 0) {
        kernel.signature.checks = machine.checking.checks;
        manifest->has_fallback_code = true;
      }
    }
  }
  return manifest;
}

/// Makes the program's own variables, and runs its constructors.
void instantiate(Program &program, const target::Variables &layout) {
  program.variables = VariableBlock(layout);
  const auto initializer = program.kernels.extract(target::initializer_kernel);
  if (initializer.empty()) {
    return;
  }
  program.has_initializer = true;
  const cpudev_kernel_desc *record = initializer.mapped();
  const LoadedForm loaded = record != nullptr
                                ? LoadedForm{read_form(*record), {}}
                                : program.forms->compiler.generic(std::string(initializer.key()));
  Launch::run_initializer(loaded.form, program.variables.data());
}

} // namespace

PublicBuild::PublicBuild(const host::Machine &machine, BuildRequest request, bool is_on_demand)
    : Build(run_public_build(machine, std::move(request), is_on_demand)),
      was_on_demand(is_on_demand) {
  if (std::optional<target::Manifest> manifest = read_manifest(machine, output)) {
    forms = Ref<ProgramForms>::make(machine, std::move(*manifest));
    output = std::string();
  } else if (target::Manifest::has_heading(output)) {
    status = CPUDEV_ERROR_BUILD_FAILED;
    log += concat("error: this library cannot read the output of ", machine.build_paths().compiler,
                  "; use the cpudev-cc of the library's release\n");
    output = std::string();
  }
}

const std::string &PublicBuild::stored_output() const {
  if (was_on_demand) {
    stores_outputs.store(true, std::memory_order_relaxed);
  }
  return forms ? forms->compiler.complete_build().output : output;
}

Ref<Program> PublicBuild::load(const host::Machine &machine) const {
  Ref<Program> program;
  if (forms) {
    const target::Manifest &manifest = forms->compiler.manifest();
    program = Ref<Program>::make();
    program->forms = forms;
    program->target = target::Target::parse(manifest.target);
    for (const target::ManifestKernel &kernel : manifest.kernels) {
      program->add_kernel(kernel.signature.name, nullptr);
    }
    instantiate(*program, manifest.variables);
  } else {
    program = with_forms(machine, load_library(machine.isa, *this));
  }
  program->build_log = log;
  return program;
}

Ref<Program> with_forms(const host::Machine &machine, Ref<Program> program) {
  std::optional<target::Manifest> manifest =
      read_manifest(machine, std::exchange(program->manifest, {}));
  if (manifest &&
      (manifest->has_fallback_code || machine.settings.specialization != Specialization::never) &&
      machine.has_compiler()) {
    program->forms = Ref<ProgramForms>::make(machine, std::move(*manifest));
  }
  instantiate(*program, std::exchange(program->variable_layout, {}));
  return program;
}

} // namespace cpudev::program
