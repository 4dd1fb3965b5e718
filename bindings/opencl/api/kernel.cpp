// Creating kernels, and setting their arguments.
#include "api/kernel.hpp"

#include "api/entry.hpp"
#include "api/icd.hpp"

#include <cstring>

namespace cpudev::opencl {
namespace {

Result<cl_kernel> create_kernel(Program &program, const char *name) {
  require(name != nullptr, CL_INVALID_VALUE, "kernel_name is NULL");
  return {publish(Ref<Kernel>::make(program, name))};
}

void create_kernels(Program &program, cl_uint capacity, cl_kernel *handles, cl_uint *count) {
  std::vector<Ref<Kernel>> kernels = make_all_kernels(program);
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

Result<cl_kernel> clone_kernel(Kernel &original) { return {publish(original.clone())}; }

void set_buffer_argument(Kernel &kernel, cl_uint index, size_t size, const void *value) {
  require(size == sizeof(cl_mem), CL_INVALID_ARG_SIZE, "arg_size is not the size of a cl_mem");
  cl_mem handle = nullptr;
  if (value != nullptr) {
    std::memcpy(&handle, value, size);
  }
  if (handle == nullptr) {
    kernel.arguments.set_pointer(index, nullptr);
    return;
  }
  const MemoryObject &buffer = resolve<MemoryObject>(handle);
  require(&buffer.context() == &kernel.context(), CL_INVALID_MEM_OBJECT,
          "the buffer belongs to another context");
  kernel.arguments.set_buffer(index, buffer);
}

void set_argument(Kernel &kernel, cl_uint index, size_t size, const void *value) {
  const Parameter &parameter = checked_parameter(kernel, index);
  if (parameter.kind == CPUDEV_PARAMETER_POINTER) {
    set_buffer_argument(kernel, index, size, value);
  } else if (parameter.kind == CPUDEV_PARAMETER_LOCAL) {
    require(value == nullptr, CL_INVALID_ARG_VALUE, "arg_value must be NULL for local memory");
    require(size != 0, CL_INVALID_ARG_SIZE, "arg_size is zero");
    kernel.arguments.set_local_size(index, size);
  } else {
    require(value != nullptr, CL_INVALID_ARG_VALUE, "arg_value is NULL");
    require(size == parameter.size, CL_INVALID_ARG_SIZE,
            "arg_size is not the size of the parameter's type");
    require(!parameter.is_sampler, CL_INVALID_SAMPLER, "the device has no samplers");
    kernel.arguments.set_value(index, value);
  }
}

void set_svm_argument(Kernel &kernel, cl_uint index, const void *pointer) {
  require(checked_parameter(kernel, index).kind == CPUDEV_PARAMETER_POINTER, CL_INVALID_ARG_VALUE,
          "the parameter is not a pointer to global or constant memory");
  kernel.arguments.set_pointer(index, pointer);
}

/// Returns the type of USM that `name` lets a kernel reach indirectly, or none.
UsmTypes indirect_usm_type(cl_kernel_exec_info name) noexcept {
  switch (name) {
  case CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL:
    return usm_types_of(CL_MEM_TYPE_HOST_INTEL);
  case CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL:
    return usm_types_of(CL_MEM_TYPE_DEVICE_INTEL);
  case CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL:
    return usm_types_of(CL_MEM_TYPE_SHARED_INTEL);
  default:
    return 0;
  }
}

/// A kernel can reach all of the process's memory, so this matters only to a blocking free of USM.
void set_exec_info(Kernel &kernel, cl_kernel_exec_info name, size_t size, const void *value) {
  const bool is_list =
      name == CL_KERNEL_EXEC_INFO_SVM_PTRS || name == CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL;
  const UsmTypes type = indirect_usm_type(name);
  require(is_list || type != 0 || name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM,
          CL_INVALID_VALUE, "param_name is unknown");
  require(is_list ? size % sizeof(void *) == 0 : size == sizeof(cl_bool), CL_INVALID_VALUE,
          "param_value_size does not suit param_name");
  require(value != nullptr || size == 0, CL_INVALID_VALUE, "param_value is NULL");

  if (name == CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL) {
    const auto *pointers = static_cast<const void *const *>(value);
    kernel.arguments.indirect_usm.assign(pointers, pointers + size / sizeof(void *));
  } else if (type != 0) {
    UsmTypes &types = kernel.arguments.indirect_usm_types;
    types = *static_cast<const cl_bool *>(value) != CL_FALSE ? types | type : types & ~type;
  }
}

} // namespace

void add_kernel_calls(cl_icd_dispatch &table) noexcept {
  table.clCreateKernel = entry<create_kernel>;
  table.clCreateKernelsInProgram = entry<create_kernels>;
  table.clCloneKernel = entry<clone_kernel>;
  table.clRetainKernel = entry<retain_object<Kernel>>;
  table.clReleaseKernel = entry<release_object<Kernel>>;
  table.clSetKernelArg = entry<set_argument>;
  table.clSetKernelArgSVMPointer = entry<set_svm_argument>;
  table.clSetKernelExecInfo = entry<set_exec_info>;
}

} // namespace cpudev::opencl
