// Building, compiling and linking. Each call does its work, and any callback, before it returns.
#include "core/build.hpp"
#include "api/device.hpp"
#include "api/entry.hpp"
#include "api/icd.hpp"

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
  const cl_int result = run_build(program, devices, compilation);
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
  require(program.needs_compiling(), CL_INVALID_OPERATION, "the program has no source or SPIR-V");
  Compilation compilation(
      {CL_COMPILER_NOT_AVAILABLE, CL_INVALID_COMPILER_OPTIONS, CL_COMPILE_PROGRAM_FAILURE},
      options);
  refuse_library_options(compilation);
  for (cl_uint i = 0; program.origin == Program::Origin::source && i < header_count; ++i) {
    const Program &header = resolve<Program>(headers[i]);
    require(names[i] != nullptr, CL_INVALID_VALUE, "a header has no name");
    require(header.origin == Program::Origin::source, CL_INVALID_OPERATION,
            "a header has no source");
    compilation.headers.push_back({names[i], header.source.data(), header.source.size()});
  }
  const cl_int result = run_compile(program, devices, compilation);
  callback.call(program);
  return result;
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
  require(compilation.has(CPUDEV_BUILD_CREATE_LIBRARY) ||
              !compilation.has(CPUDEV_BUILD_ENABLE_LINK_OPTIONS),
          CL_INVALID_LINKER_OPTIONS, "-enable-link-options needs -create-library");
  std::vector<Program *> inputs(input_count);
  for (cl_uint i = 0; i < input_count; ++i) {
    inputs[i] = &resolve<Program>(given[i]);
  }

  // A link that fails still gives a program, which holds the log.
  const cl_int result = run_link(*program, inputs, compilation);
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
