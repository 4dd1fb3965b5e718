// The queries about a kernel, its work-groups, its sub-groups and its parameters.
#include "api/entry.hpp"
#include "api/icd.hpp"
#include "api/kernel.hpp"
#include "support/rounding.hpp"
#include "target/kernel_format.hpp"

#include <algorithm>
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
    return std::max<size_t>(device.preferred_group_multiple(),
                            code.fact<std::uint32_t>(CPUDEV_KERNEL_INFO_SUB_GROUP_SIZE));
  case CL_KERNEL_LOCAL_MEM_SIZE:
    return count(CPUDEV_KERNEL_INFO_LOCAL_MEMORY_SIZE) + kernel.arguments.local_bytes();
  case CL_KERNEL_SPILL_MEM_SIZE_INTEL: // Zero would promise that no register is spilled.
    return std::max<cl_ulong>(count(CPUDEV_KERNEL_INFO_STACK_SIZE), target::usual_stack_size);
  case CL_KERNEL_PRIVATE_MEM_SIZE:
    return count(CPUDEV_KERNEL_INFO_STACK_SIZE) + count(CPUDEV_KERNEL_INFO_ITEM_MEMORY_SIZE);
  default:
    unknown_query();
  }
}

/// The work-items of a group whose local size is the input of a query.
size_t items_in_group(size_t input_size, const void *input) {
  require(input != nullptr && input_size != 0 && input_size <= 3 * sizeof(size_t) &&
              input_size % sizeof(size_t) == 0,
          CL_INVALID_VALUE, "input_value is not a local size of 1, 2 or 3 axes");
  std::array<size_t, 3> local{1, 1, 1};
  std::memcpy(local.data(), input, input_size);
  size_t items = 1;
  for (const size_t length : local) {
    require(!__builtin_mul_overflow(items, length, &items), CL_INVALID_VALUE,
            "the local size in input_value overflows");
  }
  return items;
}

/// On as many axes as fit in `room` bytes. All are zero if no group has that many sub-groups.
std::vector<size_t> local_size_for(const Kernel::Code &code, size_t sub_group_size, size_t count,
                                   size_t room) {
  std::vector<size_t> local(std::clamp<size_t>(room / sizeof(size_t), 1, 3));
  const auto most = code.fact<std::uint64_t>(CPUDEV_KERNEL_INFO_MAX_GROUP_SIZE);
  const auto required =
      code.fact<std::array<std::uint64_t, 3>>(CPUDEV_KERNEL_INFO_REQUIRED_GROUP_SIZE);
  const auto required_count = code.fact<std::uint64_t>(CPUDEV_KERNEL_INFO_REQUIRED_SUB_GROUP_COUNT);
  if (count != 0 && count <= most / sub_group_size &&
      (required_count == 0 || count == required_count) &&
      (required[0] == 0 || (required[0] == most && most == count * sub_group_size))) {
    std::ranges::fill(local, 1);
    local[0] = count * sub_group_size;
  }
  return local;
}

Answer sub_group_answer(const Kernel::Code &code, size_t size, cl_kernel_sub_group_info query,
                        size_t input_size, const void *input, size_t room) {
  switch (query) {
  case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
    items_in_group(input_size, input);
    return size; // As get_max_sub_group_size() gives it, even in a smaller group.
  case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
    return static_cast<size_t>(divide_up(items_in_group(input_size, input), size));
  case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT:
    require(input_size == sizeof(size_t), CL_INVALID_VALUE, "input_value is not one size_t");
    return local_size_for(code, size, items_in_group(input_size, input), room);
  case CL_KERNEL_MAX_NUM_SUB_GROUPS:
    return static_cast<size_t>(
        divide_up(code.fact<std::uint64_t>(CPUDEV_KERNEL_INFO_MAX_GROUP_SIZE), size));
  case CL_KERNEL_COMPILE_NUM_SUB_GROUPS:
    return static_cast<size_t>(
        code.fact<std::uint64_t>(CPUDEV_KERNEL_INFO_REQUIRED_SUB_GROUP_COUNT));
  case CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL:
    return size_t{code.fact<std::uint32_t>(CPUDEV_KERNEL_INFO_REQUIRED_SUB_GROUP_SIZE)};
  default:
    unknown_query();
  }
}

/// It delivers its own answer, since the room for that says how many axes the caller wants.
void get_sub_group_info(Kernel &kernel, cl_device_id device_handle, cl_kernel_sub_group_info query,
                        size_t input_size, const void *input, size_t room, void *value,
                        size_t *size_ret) {
  const Device &device = device_of(kernel, device_handle);
  const Kernel::Code &code = kernel.code_for(device);
  const auto own_size = code.fact<std::uint32_t>(CPUDEV_KERNEL_INFO_SUB_GROUP_SIZE);
  // Programs ask a kernel that has no sub-groups, to learn the size that others would have.
  const size_t size = own_size != 0
                          ? own_size
                          : device.fact<std::uint32_t>(CPUDEV_DEVICE_INFO_DEFAULT_SUB_GROUP_SIZE);
  sub_group_answer(code, size, query, input_size, input,
                   room != 0 || value != nullptr ? room : SIZE_MAX)
      .deliver(room, value, size_ret);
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

cl_kernel_arg_access_qualifier access_qualifier(target::ImageAccess access) noexcept {
  switch (access) {
  case target::ImageAccess::read_only:
    return CL_KERNEL_ARG_ACCESS_READ_ONLY;
  case target::ImageAccess::write_only:
    return CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
  default:
    return CL_KERNEL_ARG_ACCESS_READ_WRITE;
  }
}

Answer get_argument_info(Kernel &kernel, cl_uint index, cl_kernel_arg_info query) {
  const Parameter &parameter = checked_parameter(kernel.arguments, index);
  const bool is_image = parameter.kind == CPUDEV_PARAMETER_IMAGE;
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
    return is_image ? access_qualifier(parameter.image_access)
                    : cl_kernel_arg_access_qualifier{CL_KERNEL_ARG_ACCESS_NONE};
  case CL_KERNEL_ARG_TYPE_QUALIFIER:
    // The library's qualifiers of an image are its access.
    return type_qualifiers(is_image ? 0
                                    : code.parameter_fact(index, CPUDEV_PARAMETER_INFO_QUALIFIERS));
  default:
    unknown_query();
  }
}

} // namespace

void add_kernel_info_calls(cl_icd_dispatch &table) noexcept {
  table.clGetKernelInfo = entry<get_kernel_info>;
  table.clGetKernelWorkGroupInfo = entry<get_group_info>;
  table.clGetKernelSubGroupInfo = entry<get_sub_group_info>;
  table.clGetKernelSubGroupInfoKHR = entry<get_sub_group_info>;
  table.clGetKernelArgInfo = entry<get_argument_info>;
}

} // namespace cpudev::opencl
