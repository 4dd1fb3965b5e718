// Building, compiling and linking. Each call does its work, and any callback, before it returns.
#include "compilation.hpp"
#include "entry.hpp"

namespace cpudev::opencl {
namespace {

struct BuildCallback {
  using Function = void(CL_CALLBACK *)(cl_program, void *);

  BuildCallback(Function given, void *data) : function(given), user(data) {
    require(function != nullptr || user == nullptr, CL_INVALID_VALUE,
            "there is user_data, but no pfn_notify");
  }

  void call(const Program &program) const {
    if (function != nullptr) {
      function(handle_of(program), user);
    }
  }

  Function function;
  void *user;
};

using Inputs = std::vector<std::shared_ptr<const Binary>>;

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
    if (program.origin == Program::Origin::source) {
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

void refuse_library_options(const Compilation &compilation) {
  require(!compilation.has(CPUDEV_BUILD_CREATE_LIBRARY | CPUDEV_BUILD_ENABLE_LINK_OPTIONS),
          compilation.errors.options, "only clLinkProgram takes options for libraries");
}

cl_int build_program(Program &program, cl_uint count, const cl_device_id *list, const char *options,
                     BuildCallback::Function function, void *user) {
  const Devices devices = choose_devices(program.devices, count, list);
  const BuildCallback callback(function, user);
  Compilation compilation(
      {CL_COMPILER_NOT_AVAILABLE, CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE}, options);
  refuse_library_options(compilation);
  std::vector<Inputs> inputs(devices.size());
  if (program.origin == Program::Origin::source) {
    compilation.source = program.source.c_str();
  } else {
    const os::ForkSafeLock lock(program.mutex);
    for (size_t i = 0; i < devices.size(); ++i) {
      inputs[i].push_back(program.build_for(*devices[i]).binary);
      require(inputs[i][0] != nullptr, CL_INVALID_OPERATION,
              "the link that made the program failed");
    }
  }
  const cl_int result = build_each(program, devices, std::move(inputs), compilation);
  callback.call(program);
  return result;
}

cl_int compile_program(Program &program, cl_uint count, const cl_device_id *list,
                       const char *options, cl_uint header_count, const cl_program *headers,
                       const char **names, BuildCallback::Function function, void *user) {
  const Devices devices = choose_devices(program.devices, count, list);
  const BuildCallback callback(function, user);
  require((headers == nullptr) == (header_count == 0) && (names == nullptr) == (header_count == 0),
          CL_INVALID_VALUE, "headers and names must be NULL exactly when their number is zero");
  require(program.origin == Program::Origin::source, CL_INVALID_OPERATION,
          "the program has no source");
  Compilation compilation(
      {CL_COMPILER_NOT_AVAILABLE, CL_INVALID_COMPILER_OPTIONS, CL_COMPILE_PROGRAM_FAILURE},
      options);
  refuse_library_options(compilation);
  compilation.makes = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
  compilation.source = program.source.c_str();
  for (cl_uint i = 0; i < header_count; ++i) {
    const Program &header = resolve<Program>(headers[i]);
    require(names[i] != nullptr, CL_INVALID_VALUE, "a header has no name");
    require(header.origin == Program::Origin::source, CL_INVALID_OPERATION,
            "a header has no source");
    compilation.headers.push_back({names[i], header.source.data(), header.source.size()});
  }
  const cl_int result =
      build_each(program, devices, std::vector<Inputs>(devices.size()), compilation);
  callback.call(program);
  return result;
}

/// The objects that `programs` have for a device: one from each, or none at all.
Inputs objects_for(const Device &device, std::span<const cl_program> programs) {
  Inputs objects;
  for (cl_program handle : programs) {
    Program &program = resolve<Program>(handle);
    const os::ForkSafeLock lock(program.mutex);
    if (contains(program.devices, device)) {
      const Build &build = program.build_for(device);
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

Result<cl_program> link_program(Context &context, cl_uint count, const cl_device_id *list,
                                const char *options, cl_uint input_count, const cl_program *given,
                                BuildCallback::Function function, void *user) {
  Ref<Program> program = Ref<Program>::make(context, choose_devices(context.devices, count, list),
                                            Program::Origin::link);
  const BuildCallback callback(function, user);
  require(input_count != 0 && given != nullptr, CL_INVALID_VALUE, "there are no inputs");
  Compilation compilation(
      {CL_LINKER_NOT_AVAILABLE, CL_INVALID_LINKER_OPTIONS, CL_LINK_PROGRAM_FAILURE}, options);
  if (compilation.has(CPUDEV_BUILD_CREATE_LIBRARY)) {
    compilation.makes = CL_PROGRAM_BINARY_TYPE_LIBRARY;
  } else {
    require(!compilation.has(CPUDEV_BUILD_ENABLE_LINK_OPTIONS), CL_INVALID_LINKER_OPTIONS,
            "-enable-link-options needs -create-library");
  }
  Devices devices;
  std::vector<Inputs> inputs;
  for (const Ref<Device> &device : program->devices) {
    if (Inputs objects = objects_for(*device, {given, input_count}); !objects.empty()) {
      devices.push_back(device);
      inputs.push_back(std::move(objects));
    }
  }
  require(!devices.empty(), CL_INVALID_OPERATION, "no input is an object or a library");

  // A link that fails still gives a program, which holds the log.
  const cl_int result = build_each(*program, devices, std::move(inputs), compilation);
  if (result != CL_SUCCESS && result != CL_LINK_PROGRAM_FAILURE) {
    return {nullptr, result};
  }
  cl_program handle = publish(program);
  callback.call(*program);
  return {handle, result};
}

} // namespace

void add_build_calls(cl_icd_dispatch &table) noexcept {
  table.clBuildProgram = entry<build_program>;
  table.clCompileProgram = entry<compile_program>;
  table.clLinkProgram = entry<link_program>;
}

} // namespace cpudev::opencl
