// The queries about a kernel, its work-groups and its parameters.
#include "api/entry.hpp"
#include "api/icd.hpp"
#include "api/kernel.hpp"

#include <array>

namespace cpudev::opencl {
namespace {

Answer get_kernel_info(Kernel &kernel, cl_kernel_info query) {
  const Kernel::Code &code = kernel.any_code();
  switch (query) {
  case CL_KERNEL_FUNCTION_NAME:
    return code.text(CPUDEV_KERNEL_INFO_NAME);
  case CL_KERNEL_ATTRIBUTES:
    return kernel.program->origin == Program::Origin::source
               ? code.text(CPUDEV_KERNEL_INFO_ATTRIBUTES)
               : "";
  case CL_KERNEL_NUM_ARGS:
    return static_cast<cl_uint>(kernel.arguments.parameters().size());
  case CL_KERNEL_REFERENCE_COUNT:
    return reference_count(kernel);
  case CL_KERNEL_CONTEXT:
    return handle_of(kernel.context());
  case CL_KERNEL_PROGRAM:
    return handle_of(kernel.program);
  default:
    unknown_query();
  }
}

const Device &device_of(const Kernel &kernel, cl_device_id handle) {
  if (handle == nullptr) {
    require(kernel.program->devices.size() == 1, CL_INVALID_DEVICE,
            "device is NULL, but the kernel has several");
    return *kernel.program->devices[0];
  }
  const Device &device = resolve<Device>(handle);
  require(contains(kernel.context().devices, device), CL_INVALID_DEVICE,
          "the device is not one of the kernel's");
  return device;
}

Answer get_group_info(Kernel &kernel, cl_device_id device_handle, cl_kernel_work_group_info query) {
  const Device &device = device_of(kernel, device_handle);
  const Kernel::Code &code = kernel.code_for(device);
  const auto count = [&](cpudev_kernel_info fact) { return code.fact<cl_ulong>(fact); };
  const auto [x, y, z] =
      code.fact<std::array<std::uint64_t, 3>>(CPUDEV_KERNEL_INFO_REQUIRED_GROUP_SIZE);
  switch (query) {
  case CL_KERNEL_WORK_GROUP_SIZE:
    return static_cast<size_t>(count(CPUDEV_KERNEL_INFO_MAX_GROUP_SIZE));
  case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
    return std::array{static_cast<size_t>(x), static_cast<size_t>(y), static_cast<size_t>(z)};
  case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
    return device.preferred_group_multiple();
  case CL_KERNEL_LOCAL_MEM_SIZE:
    return count(CPUDEV_KERNEL_INFO_LOCAL_MEMORY_SIZE) + kernel.arguments.local_bytes();
  case CL_KERNEL_PRIVATE_MEM_SIZE:
    return count(CPUDEV_KERNEL_INFO_STACK_SIZE) + count(CPUDEV_KERNEL_INFO_ITEM_MEMORY_SIZE);
  default:
    unknown_query();
  }
}

cl_kernel_arg_address_qualifier address_qualifier(std::uint32_t space) noexcept {
  switch (space) {
  case CPUDEV_SPACE_GLOBAL:
    return CL_KERNEL_ARG_ADDRESS_GLOBAL;
  case CPUDEV_SPACE_CONSTANT:
    return CL_KERNEL_ARG_ADDRESS_CONSTANT;
  case CPUDEV_SPACE_LOCAL:
    return CL_KERNEL_ARG_ADDRESS_LOCAL;
  default:
    return CL_KERNEL_ARG_ADDRESS_PRIVATE;
  }
}

cl_kernel_arg_type_qualifier type_qualifiers(std::uint32_t qualifiers) noexcept {
  return ((qualifiers & CPUDEV_QUALIFIER_CONST) != 0 ? CL_KERNEL_ARG_TYPE_CONST : 0) |
         ((qualifiers & CPUDEV_QUALIFIER_VOLATILE) != 0 ? CL_KERNEL_ARG_TYPE_VOLATILE : 0) |
         ((qualifiers & CPUDEV_QUALIFIER_RESTRICT) != 0 ? CL_KERNEL_ARG_TYPE_RESTRICT : 0);
}

Answer get_argument_info(Kernel &kernel, cl_uint index, cl_kernel_arg_info query) {
  checked_parameter(kernel, index);
  require(kernel.has_argument_info, CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
          "the program was built without -cl-kernel-arg-info");
  const Kernel::Code &code = kernel.any_code();
  switch (query) {
  case CL_KERNEL_ARG_NAME:
    return code.parameter_text(index, CPUDEV_PARAMETER_INFO_NAME);
  case CL_KERNEL_ARG_TYPE_NAME:
    return code.parameter_text(index, CPUDEV_PARAMETER_INFO_TYPE_NAME);
  case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
    return address_qualifier(code.parameter_fact(index, CPUDEV_PARAMETER_INFO_ADDRESS_SPACE));
  case CL_KERNEL_ARG_ACCESS_QUALIFIER:
    return cl_kernel_arg_access_qualifier{CL_KERNEL_ARG_ACCESS_NONE};
  case CL_KERNEL_ARG_TYPE_QUALIFIER:
    return type_qualifiers(code.parameter_fact(index, CPUDEV_PARAMETER_INFO_QUALIFIERS));
  default:
    unknown_query();
  }
}

} // namespace

void add_kernel_info_calls(cl_icd_dispatch &table) noexcept {
  table.clGetKernelInfo = entry<get_kernel_info>;
  table.clGetKernelWorkGroupInfo = entry<get_group_info>;
  table.clGetKernelArgInfo = entry<get_argument_info>;
}

} // namespace cpudev::opencl
