// Creating kernels, and setting their arguments.
#include "api/kernel.hpp"

#include "api/entry.hpp"
#include "api/icd.hpp"
#include "api/memory_checks.hpp"
#include "core/sampler.hpp"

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

void set_buffer_argument(const Context &context, KernelArguments &arguments, cl_uint index,
                         size_t size, const void *value) {
  require(size == sizeof(cl_mem), CL_INVALID_ARG_SIZE, "arg_size is not the size of a cl_mem");
  cl_mem handle = nullptr;
  if (value != nullptr) {
    std::memcpy(&handle, value, size);
  }
  if (handle == nullptr) {
    arguments.set_pointer(index, nullptr);
    return;
  }
  const MemoryObject &buffer = resolve<MemoryObject>(handle);
  require(&buffer.context() == &context, CL_INVALID_MEM_OBJECT,
          "the buffer belongs to another context");
  require_buffer(buffer);
  arguments.set_buffer(index, buffer);
}

/// Returns the image or the sampler whose handle is at `value`.
template <class T> T &object_argument(const Context &context, size_t size, const void *value) {
  typename T::Handle handle = nullptr;
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle is a pointer
  require(size == sizeof handle, CL_INVALID_ARG_SIZE, "arg_size is not the size of a handle");
  require(value != nullptr, T::invalid, "arg_value is NULL");
  std::memcpy(static_cast<void *>(&handle), value, size);
  T &object = resolve<T>(handle);
  require(&object.context() == &context, T::invalid, "the argument belongs to another context");
  return object;
}

void check_image_argument(const Parameter &parameter, const MemoryObject &image) {
  using enum target::ImageAccess;
  const ImageLayout &layout = layout_of(image);
  require(layout.type->object_type == parameter.image_type->object_type, CL_INVALID_MEM_OBJECT,
          "the image is not of the parameter's type");
  require(!parameter.image_type->is_depth || layout.format.order == target::ChannelOrder::depth,
          CL_INVALID_MEM_OBJECT, "the parameter needs an image of the order CL_DEPTH");
  require(parameter.image_access == write_only || (image.flags & CL_MEM_WRITE_ONLY) == 0,
          CL_INVALID_ARG_VALUE, "the kernel may read the image, which is CL_MEM_WRITE_ONLY");
  require(parameter.image_access == read_only || (image.flags & CL_MEM_READ_ONLY) == 0,
          CL_INVALID_ARG_VALUE, "the kernel may write to the image, which is CL_MEM_READ_ONLY");
  require(parameter.image_access == read_only || layout.format.is_writable(), CL_INVALID_ARG_VALUE,
          "kernels cannot write to images of this format");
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

void set_kernel_argument(Kernel &kernel, cl_uint index, size_t size, const void *value) {
  set_argument(kernel.context(), kernel.arguments, index, size, value);
}

void set_kernel_svm_argument(Kernel &kernel, cl_uint index, const void *pointer) {
  set_svm_argument(kernel.arguments, index, pointer);
}

void set_kernel_exec_info(Kernel &kernel, cl_kernel_exec_info name, size_t size,
                          const void *value) {
  set_exec_info(kernel.arguments, name, size, value);
}

} // namespace

void set_argument(const Context &context, KernelArguments &arguments, cl_uint index, size_t size,
                  const void *value) {
  const Parameter &parameter = checked_parameter(arguments, index);
  if (parameter.kind == CPUDEV_PARAMETER_POINTER) {
    set_buffer_argument(context, arguments, index, size, value);
  } else if (parameter.kind == CPUDEV_PARAMETER_IMAGE) {
    const MemoryObject &image = object_argument<MemoryObject>(context, size, value);
    check_image_argument(parameter, image);
    arguments.set_image(index, image);
  } else if (parameter.kind == CPUDEV_PARAMETER_SAMPLER) {
    const std::uint64_t bits = object_argument<Sampler>(context, size, value).settings.bits();
    arguments.set_value(index, &bits);
  } else if (parameter.kind == CPUDEV_PARAMETER_LOCAL) {
    require(value == nullptr, CL_INVALID_ARG_VALUE, "arg_value must be NULL for local memory");
    require(size != 0, CL_INVALID_ARG_SIZE, "arg_size is zero");
    arguments.set_local_size(index, size);
  } else {
    require(value != nullptr, CL_INVALID_ARG_VALUE, "arg_value is NULL");
    require(size == parameter.size, CL_INVALID_ARG_SIZE,
            "arg_size is not the size of the parameter's type");
    arguments.set_value(index, value);
  }
}

void set_svm_argument(KernelArguments &arguments, cl_uint index, const void *pointer) {
  require(checked_parameter(arguments, index).kind == CPUDEV_PARAMETER_POINTER,
          CL_INVALID_ARG_VALUE, "the parameter is not a pointer to global or constant memory");
  arguments.set_pointer(index, pointer);
}

/// A kernel can reach all of the process's memory, so this matters only to a blocking free of USM.
void set_exec_info(KernelArguments &arguments, cl_kernel_exec_info name, size_t size,
                   const void *value) {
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
    arguments.indirect_usm.assign(pointers, pointers + size / sizeof(void *));
  } else if (!is_list && type != 0) {
    UsmTypes &types = arguments.indirect_usm_types;
    types = *static_cast<const cl_bool *>(value) != CL_FALSE ? types | type : types & ~type;
  }
}

void add_kernel_calls(cl_icd_dispatch &table) noexcept {
  table.clCreateKernel = entry<create_kernel>;
  table.clCreateKernelsInProgram = entry<create_kernels>;
  table.clCloneKernel = entry<clone_kernel>;
  table.clRetainKernel = entry<retain_object<Kernel>>;
  table.clReleaseKernel = entry<release_object<Kernel>>;
  table.clSetKernelArg = entry<set_kernel_argument>;
  table.clSetKernelArgSVMPointer = entry<set_kernel_svm_argument>;
  table.clSetKernelExecInfo = entry<set_kernel_exec_info>;
}

} // namespace cpudev::opencl
