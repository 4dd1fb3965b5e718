// Making kernels, and setting their arguments.
#include "kernel.hpp"

#include "entry.hpp"
#include "text.hpp"

namespace cpudev::opencl {
namespace {

std::vector<Kernel::Parameter> read_parameters(cpudev_kernel kernel) {
  std::vector<Kernel::Parameter> parameters(
      ask<std::uint32_t>(cpudev_kernel_get_info, kernel, CPUDEV_KERNEL_INFO_NUM_PARAMETERS));
  for (std::uint32_t index = 0; index < parameters.size(); ++index) {
    const auto field = [&](cpudev_parameter_info query) {
      return ask<std::uint32_t>(cpudev_kernel_get_parameter_info, kernel, index, query);
    };
    const std::string type =
        ask_text(cpudev_kernel_get_parameter_info, kernel, index, CPUDEV_PARAMETER_INFO_TYPE_NAME);
    parameters[index] = {field(CPUDEV_PARAMETER_INFO_KIND), field(CPUDEV_PARAMETER_INFO_OFFSET),
                         field(CPUDEV_PARAMETER_INFO_SIZE), type == "sampler_t"};
  }
  return parameters;
}

cpudev_launch_flags launch_flags(const Binary &binary) noexcept {
  cpudev_launch_flags flags = 0;
  if (!binary.has(Binary::partial_groups)) {
    flags |= CPUDEV_LAUNCH_WHOLE_GROUPS;
  }
  if (binary.has(Binary::flush_to_zero)) {
    flags |= CPUDEV_LAUNCH_FLUSH_TO_ZERO;
  }
  return flags;
}

Result<cl_kernel> create_kernel(Program &program, const char *name) {
  require(name != nullptr, CL_INVALID_VALUE, "kernel_name is NULL");
  return {publish(Ref<Kernel>::make(program, name))};
}

std::vector<std::string> kernel_names(Program &program) {
  const os::ForkSafeLock lock(program.mutex);
  return split(ask_text(cpudev_program_get_info, program.any_executable().loaded.get(),
                        CPUDEV_PROGRAM_INFO_KERNEL_NAMES),
               ";");
}

void create_kernels(Program &program, cl_uint capacity, cl_kernel *handles, cl_uint *count) {
  std::vector<Ref<Kernel>> kernels;
  for (const std::string &name : kernel_names(program)) {
    try {
      kernels.push_back(Ref<Kernel>::make(program, name.c_str()));
    } catch (const Error &error) {
      // One that differs between devices is left out.
      if (error.code != CL_INVALID_KERNEL_DEFINITION) {
        throw;
      }
    }
  }
  if (handles != nullptr) {
    require(capacity >= kernels.size(), CL_INVALID_VALUE,
            "num_kernels is less than the number of kernels");
    for (Ref<Kernel> &kernel : kernels) {
      *handles++ = publish(std::move(kernel));
    }
  }
  if (count != nullptr) {
    *count = static_cast<cl_uint>(kernels.size());
  }
}

Result<cl_kernel> clone_kernel(Kernel &original) {
  const std::string name =
      ask_text(cpudev_kernel_get_info, original.codes[0].native.get(), CPUDEV_KERNEL_INFO_NAME);
  Ref<Kernel> clone = Ref<Kernel>::make(*original.program, name.c_str());
  clone->arguments = original.arguments;
  return {publish(std::move(clone))};
}

/// `value` has the size of the parameter's slot.
void store_argument(Kernel &kernel, cl_uint index, const void *value, WeakRef<Buffer> buffer = {}) {
  const Kernel::Parameter &parameter = kernel.parameters[index];
  Kernel::Arguments &arguments = kernel.arguments;
  std::memcpy(arguments.packed.data() + parameter.offset, value, parameter.size);
  arguments.buffers[index] = buffer;
  if (!arguments.is_set[index]) {
    arguments.is_set[index] = true;
    ++arguments.set_count;
  }
}

void set_buffer_argument(Kernel &kernel, cl_uint index, size_t size, const void *value) {
  require(size == sizeof(cl_mem), CL_INVALID_ARG_SIZE, "arg_size is not the size of a cl_mem");
  cl_mem handle = nullptr;
  if (value != nullptr) {
    std::memcpy(&handle, value, size);
  }
  if (handle == nullptr) {
    store_argument(kernel, index, &handle);
    return;
  }
  Buffer &buffer = resolve<Buffer>(handle);
  require(&buffer.context() == &kernel.context(), CL_INVALID_MEM_OBJECT,
          "the buffer belongs to another context");
  store_argument(kernel, index, &buffer.data, WeakRef<Buffer>(buffer));
}

void set_argument(Kernel &kernel, cl_uint index, size_t size, const void *value) {
  const Kernel::Parameter &parameter = kernel.parameter(index);
  if (parameter.kind == CPUDEV_PARAMETER_POINTER) {
    set_buffer_argument(kernel, index, size, value);
  } else if (parameter.kind == CPUDEV_PARAMETER_LOCAL) {
    require(value == nullptr, CL_INVALID_ARG_VALUE, "arg_value must be NULL for local memory");
    require(size != 0, CL_INVALID_ARG_SIZE, "arg_size is zero");
    const std::uint64_t bytes = size;
    store_argument(kernel, index, &bytes);
  } else {
    require(value != nullptr, CL_INVALID_ARG_VALUE, "arg_value is NULL");
    require(size == parameter.size, CL_INVALID_ARG_SIZE,
            "arg_size is not the size of the parameter's type");
    require(!parameter.is_sampler, CL_INVALID_SAMPLER, "the device has no samplers");
    store_argument(kernel, index, value);
  }
}

void set_svm_argument(Kernel &kernel, cl_uint index, const void *pointer) {
  require(kernel.parameter(index).kind == CPUDEV_PARAMETER_POINTER, CL_INVALID_ARG_VALUE,
          "the parameter is not a pointer to global or constant memory");
  store_argument(kernel, index, &pointer);
}

/// A kernel reaches all of the process's memory, so it has no need to be told of any.
void set_exec_info(Kernel &, cl_kernel_exec_info name, size_t size, const void *value) {
  const bool is_list = name == CL_KERNEL_EXEC_INFO_SVM_PTRS;
  require(is_list || name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, CL_INVALID_VALUE,
          "param_name is unknown");
  require(is_list ? size % sizeof(void *) == 0 : size == sizeof(cl_bool), CL_INVALID_VALUE,
          "param_value_size does not suit param_name");
  require(value != nullptr || size == 0, CL_INVALID_VALUE, "param_value is NULL");
}

} // namespace

Kernel::Kernel(Program &owner, const char *name) : program(owner) {
  const os::ForkSafeLock lock(owner.mutex);
  owner.any_executable();
  bool is_missing_somewhere = false;
  for (size_t i = 0; i < owner.builds.size(); ++i) {
    if (!owner.builds[i].has_executable()) {
      continue;
    }
    const Binary &binary = *owner.builds[i].binary;
    Code code{owner.devices[i].get(), launch_flags(binary), {}};
    const cpudev_status status = cpudev_program_get_kernel(binary.loaded, name, code.native.out());
    if (status == CPUDEV_ERROR_NOT_FOUND) {
      is_missing_somewhere = true;
    } else {
      check(status);
      codes.push_back(std::move(code));
      has_argument_info |= binary.has(Binary::argument_info);
    }
  }
  require(!codes.empty(), CL_INVALID_KERNEL_NAME, cpudev_error_message());
  parameters = read_parameters(codes[0].native);
  const auto agrees = [&](const Code &code) { return read_parameters(code.native) == parameters; };
  require(!is_missing_somewhere && std::all_of(codes.begin() + 1, codes.end(), agrees),
          CL_INVALID_KERNEL_DEFINITION, "the kernel differs between the program's devices");

  arguments.packed.resize(ask<std::uint32_t>(cpudev_kernel_get_info, codes[0].native.get(),
                                             CPUDEV_KERNEL_INFO_ARGUMENT_SIZE));
  arguments.buffers.resize(parameters.size());
  arguments.is_set.resize(parameters.size());
  ++owner.kernel_count;
}

const Kernel::Code &Kernel::code_for(const Device &device) const {
  for (const Device *next = &device; next != nullptr; next = next->parent.get()) {
    for (const Code &code : codes) {
      if (code.device == next) {
        return code;
      }
    }
  }
  fail(CL_INVALID_PROGRAM_EXECUTABLE, "the program has no executable for the device");
}

const Kernel::Parameter &Kernel::parameter(cl_uint index) const {
  require(index < parameters.size(), CL_INVALID_ARG_INDEX, "the kernel has no such parameter");
  return parameters[index];
}

void add_kernel_calls(cl_icd_dispatch &table) noexcept {
  table.clCreateKernel = entry<create_kernel>;
  table.clCreateKernelsInProgram = entry<create_kernels>;
  table.clCloneKernel = entry<clone_kernel>;
  table.clRetainKernel = entry<retain<Kernel>>;
  table.clReleaseKernel = entry<release<Kernel>>;
  table.clSetKernelArg = entry<set_argument>;
  table.clSetKernelArgSVMPointer = entry<set_svm_argument>;
  table.clSetKernelExecInfo = entry<set_exec_info>;
}

} // namespace cpudev::opencl
