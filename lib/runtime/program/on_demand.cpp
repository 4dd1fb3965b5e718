#include "program/on_demand.hpp"

namespace cpudev::program {

PublicBuild::PublicBuild(const host::Machine &machine, const BuildRequest &request)
    : Build(run_build(machine, request)) {
  if (std::optional<target::Manifest> manifest = target::Manifest::decode(output)) {
    forms = Ref<ProgramForms>::make(machine, std::move(*manifest));
    output = std::string();
  }
}

const std::string &PublicBuild::stored_output() const {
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
  } else {
    program = with_forms(machine, load_library(machine.isa, *this));
  }
  program->build_log = log;
  return program;
}

Ref<Program> with_forms(const host::Machine &machine, Ref<Program> program) {
  std::optional<target::Manifest> manifest =
      target::Manifest::decode(std::exchange(program->manifest, {}));
  if (manifest && machine.settings.specialization != Specialization::never &&
      machine.has_compiler()) {
    program->forms = Ref<ProgramForms>::make(machine, std::move(*manifest));
  }
  return program;
}

} // namespace cpudev::program
