#include "core/build.hpp"

#include "os/fork_guard.hpp"

#include <unistd.h>

namespace cpudev::opencl {
namespace {

using Inputs = std::vector<std::shared_ptr<const Binary>>;

void give_code(Program &program, Compilation &compilation) {
  if (program.origin == Program::Origin::source) {
    compilation.source = program.source.c_str();
  } else {
    const os::ForkSafeLock lock(program.mutex);
    compilation.spirv =
        program.specialized_spirv.empty() ? program.spirv : program.specialized_spirv;
  }
}

void begin_builds(Program &program, const Devices &devices) {
  const os::ForkSafeLock lock(program.mutex);
  require(program.kernel_count == 0, CL_INVALID_OPERATION, "the program has kernels");
  for (const Ref<Device> &device : devices) {
    require(program.build_for(*device).status != CL_BUILD_IN_PROGRESS, CL_INVALID_OPERATION,
            "the program is being built");
  }
  for (const Ref<Device> &device : devices) {
    Build &build = program.build_for(*device);
    build.status = CL_BUILD_IN_PROGRESS;
    build.builder = getpid();
    if (program.needs_compiling()) {
      build.binary.reset();
    }
  }
}

/// Builds for each device from its own inputs, running the compiler again only when they differ.
cl_int build_each(Program &program, const Devices &devices, std::vector<Inputs> inputs,
                  Compilation &compilation) {
  begin_builds(program, devices);
  cl_int result = CL_SUCCESS;
  Build made;
  for (size_t i = 0; i < devices.size(); ++i) {
    if (i == 0 || inputs[i] != compilation.inputs) {
      compilation.inputs = std::move(inputs[i]);
      made = {};
      if (const cl_int error = compilation.run(*devices[i], made); error != CL_SUCCESS) {
        program.context().notify(made.log.c_str());
        result = error;
      }
    }
    const os::ForkSafeLock lock(program.mutex);
    Build &build = program.build_for(*devices[i]);
    // A program that came from a binary keeps it through a failure.
    auto binary = made.binary ? made.binary : build.binary;
    build = made;
    build.binary = std::move(binary);
  }
  return result;
}

/// Returns the objects that `programs` have for a device: one from each, or none at all.
Inputs objects_for(const Device &device, std::span<Program *const> programs) {
  Inputs objects;
  for (Program *program : programs) {
    const os::ForkSafeLock lock(program->mutex);
    if (contains(program->devices, device)) {
      const Build &build = program->build_for(device);
      require(build.status != CL_BUILD_IN_PROGRESS, CL_INVALID_OPERATION,
              "an input is being built");
      if (build.binary && !build.has_executable()) {
        objects.push_back(build.binary);
      }
    }
  }
  require(objects.empty() || objects.size() == programs.size(), CL_INVALID_OPERATION,
          "some inputs have an object or a library for a device, and others have none");
  return objects;
}

} // namespace

cl_int run_build(Program &program, const Devices &devices, Compilation &compilation) {
  std::vector<Inputs> inputs(devices.size());
  if (program.needs_compiling()) {
    give_code(program, compilation);
  } else {
    const os::ForkSafeLock lock(program.mutex);
    for (size_t i = 0; i < devices.size(); ++i) {
      const Build &build = program.build_for(*devices[i]);
      compilation.is_rebuild |= build.status != CL_BUILD_NONE;
      inputs[i].push_back(build.binary);
      require(inputs[i][0] != nullptr, CL_INVALID_OPERATION,
              "the link that made the program failed");
    }
  }
  return build_each(program, devices, std::move(inputs), compilation);
}

cl_int run_compile(Program &program, const Devices &devices, Compilation &compilation) {
  compilation.makes = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
  give_code(program, compilation);
  return build_each(program, devices, std::vector<Inputs>(devices.size()), compilation);
}

cl_int run_link(Program &program, std::span<Program *const> inputs, Compilation &compilation) {
  if (compilation.has(CPUDEV_BUILD_CREATE_LIBRARY)) {
    compilation.makes = CL_PROGRAM_BINARY_TYPE_LIBRARY;
  }
  Devices devices;
  std::vector<Inputs> objects;
  for (const Ref<Device> &device : program.devices) {
    if (Inputs of_device = objects_for(*device, inputs); !of_device.empty()) {
      devices.push_back(device);
      objects.push_back(std::move(of_device));
    }
  }
  require(!devices.empty(), CL_INVALID_OPERATION, "no input is an object or a library");
  return build_each(program, devices, std::move(objects), compilation);
}

} // namespace cpudev::opencl
