#include "api/program_calls.hpp"
#include "program/load.hpp"
#include "program/on_demand.hpp"
#include "program/record.hpp"

using namespace cpudev;
using program::Program;

namespace {

const cpudev_binary &read_binary(const cpudev_binary *first, std::size_t index, const char *name) {
  const cpudev_binary &binary = program::read_record(first, index, name);
  const int sources =
      (binary.path != nullptr) + (binary.image != nullptr) + (binary.table != nullptr);
  if (sources != 1) {
    fail(CPUDEV_ERROR_INVALID_VALUE, "binary ", index, " sets ", sources,
         " of path, image and table; set exactly one");
  }
  return binary;
}

/// The body of every load call. `list` checks the call's own arguments and gives the candidates.
template <class List> cpudev_status load(cpudev_device device, cpudev_program *loaded, List list) {
  return api::guard([&] {
    const host::Machine &machine = api::machine_of(device);
    api::require(loaded, "program");
    const std::vector<cpudev_binary> candidates = list();
    if (candidates.empty()) {
      fail(CPUDEV_ERROR_INVALID_SIZE, "there are no candidates");
    }
    *loaded = {publish(program::with_forms(machine, program::load_best(machine.isa, candidates)))};
  });
}

} // namespace

cpudev_status cpudev_program_load(cpudev_device device, const cpudev_binary *candidates,
                                  uint32_t count, cpudev_program *program) {
  return load(device, program, [&] {
    api::require(candidates, "candidates");
    std::vector<cpudev_binary> binaries;
    while (binaries.size() < count) {
      binaries.push_back(read_binary(candidates, binaries.size(), "candidates"));
    }
    return binaries;
  });
}

cpudev_status cpudev_program_load_file(cpudev_device device, const char *path,
                                       cpudev_program *program) {
  return load(device, program, [&] {
    api::require(path, "path");
    std::vector<cpudev_binary> binaries(1);
    binaries[0].path = path;
    return binaries;
  });
}

cpudev_status cpudev_program_load_memory(cpudev_device device, const void *image, size_t size,
                                         cpudev_program *program) {
  return load(device, program, [&] {
    api::require(image, "image");
    std::vector<cpudev_binary> binaries(1);
    binaries[0].image = image;
    binaries[0].image_size = size;
    return binaries;
  });
}

cpudev_status cpudev_program_load_linked(cpudev_device device, const cpudev_library *const *tables,
                                         cpudev_program *program) {
  return load(device, program, [&] {
    api::require(tables, "tables");
    std::vector<cpudev_binary> binaries;
    for (const cpudev_library *const *table = tables; *table != nullptr; ++table) {
      binaries.emplace_back().table = *table;
    }
    return binaries;
  });
}

cpudev_status cpudev_program_load_variants(cpudev_device device, const char *stem,
                                           cpudev_program *program) {
  return api::guard([&] {
    const host::Machine &machine = api::machine_of(device);
    api::require(stem, "stem");
    api::require(program, "program");
    *program = {
        publish(program::with_forms(machine, program::load_best_variant(machine.isa, stem)))};
  });
}

cpudev_status cpudev_binary_get_target(const cpudev_binary *binary, size_t size, void *value,
                                       size_t *size_ret) {
  return api::guard([&] {
    api::Reply{size, value, size_ret}(program::target_of(read_binary(binary, 0, "binary")).name());
  });
}

cpudev_status cpudev_program_retain(cpudev_program program) {
  return api::guard([&] { retain_handle<Program>(program.id); });
}

cpudev_status cpudev_program_release(cpudev_program program) {
  return api::guard([&] { release_handle<Program>(program.id); });
}

cpudev_status cpudev_program_get_variable(cpudev_program program, const char *name, void **address,
                                          size_t *size) {
  return api::guard([&] {
    const Ref<Program> loaded = resolve<Program>(program.id);
    api::require(name, "name");
    api::require(address, "address");
    const std::span<std::byte> bytes = loaded->variables.find(name);
    *address = bytes.data();
    if (size != nullptr) {
      *size = bytes.size();
    }
  });
}

cpudev_status cpudev_program_get_info(cpudev_program program, cpudev_program_info query,
                                      size_t size, void *value, size_t *size_ret) {
  return api::guard([&] {
    const Ref<Program> loaded = resolve<Program>(program.id);
    const api::Reply reply{size, value, size_ret};
    switch (query) {
    case CPUDEV_PROGRAM_INFO_TARGET:
      return reply(loaded->target.name());
    case CPUDEV_PROGRAM_INFO_PATH:
      return reply(loaded->path);
    case CPUDEV_PROGRAM_INFO_SELECTED:
      return reply(loaded->selected);
    case CPUDEV_PROGRAM_INFO_NUM_KERNELS:
      return reply(static_cast<std::uint32_t>(loaded->kernels.size()));
    case CPUDEV_PROGRAM_INFO_KERNEL_NAMES:
      return reply(loaded->kernel_names);
    case CPUDEV_PROGRAM_INFO_REFERENCE_COUNT:
      return reply(handle_count(*loaded));
    case CPUDEV_PROGRAM_INFO_BUILD_LOG:
      return reply(loaded->build_log);
    case CPUDEV_PROGRAM_INFO_VARIABLES_SIZE:
      return reply(loaded->variables.size());
    case CPUDEV_PROGRAM_INFO_HAS_INITIALIZER:
      return reply(cpudev_bool{loaded->has_initializer});
    default:
      fail(CPUDEV_ERROR_INVALID_ENUMERATION, query, " is not a program query");
    }
  });
}
