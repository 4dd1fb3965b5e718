#include "program/kernel.hpp"
#include "api/program_calls.hpp"

using namespace cpudev;
using program::Kernel;

cpudev_status cpudev_kernel_create(const cpudev_kernel_desc *desc, void *user,
                                   cpudev_destructor_fn destroy, cpudev_kernel *kernel) {
  // The user data is destroyed inside the guard, so that a failed call in its destructor cannot
  // overwrite our message.
  return api::guard([&] {
    UserData owned(user, destroy);
    api::require(desc, "desc");
    api::require(kernel, "kernel");
    Kernel described = program::read_kernel(desc);
    described.user = std::move(owned);
    *kernel = {publish(Ref<Kernel>::make(std::move(described)))};
  });
}

cpudev_status cpudev_program_get_kernel(cpudev_program program, const char *name,
                                        cpudev_kernel *kernel) {
  return api::guard([&] {
    const auto loaded = resolve<program::Program>(program.id);
    api::require(name, "name");
    api::require(kernel, "kernel");
    *kernel = {publish(program::find_kernel(loaded, name))};
  });
}

cpudev_status cpudev_kernel_retain(cpudev_kernel kernel) {
  return api::guard([&] { retain_handle<Kernel>(kernel.id); });
}

cpudev_status cpudev_kernel_release(cpudev_kernel kernel) {
  return api::guard([&] { release_handle<Kernel>(kernel.id); });
}

cpudev_status cpudev_kernel_get_info(cpudev_kernel kernel, cpudev_kernel_info query, size_t size,
                                     void *value, size_t *size_ret) {
  return api::guard([&] {
    const Ref<Kernel> described = resolve<Kernel>(kernel.id);
    const api::Reply reply{size, value, size_ret};
    switch (query) {
    case CPUDEV_KERNEL_INFO_NAME:
      return reply(described->name);
    case CPUDEV_KERNEL_INFO_NUM_PARAMETERS:
      return reply(static_cast<std::uint32_t>(described->parameters.size()));
    case CPUDEV_KERNEL_INFO_ARGUMENT_SIZE:
      return reply(described->argument_size);
    case CPUDEV_KERNEL_INFO_REQUIRED_GROUP_SIZE:
      return reply(described->required_group_size);
    case CPUDEV_KERNEL_INFO_LOCAL_MEMORY_SIZE:
      return reply(described->local_memory_size);
    case CPUDEV_KERNEL_INFO_STACK_SIZE:
      return reply(described->stack_size);
    case CPUDEV_KERNEL_INFO_ITEM_MEMORY_SIZE:
      return reply(std::uint64_t{described->item_memory_size});
    case CPUDEV_KERNEL_INFO_MAX_GROUP_SIZE:
      return reply(described->largest_group());
    case CPUDEV_KERNEL_INFO_SUB_GROUP_SIZE:
      return reply(described->sub_group_size);
    case CPUDEV_KERNEL_INFO_REQUIRED_SUB_GROUP_SIZE:
      return reply(described->required_sub_group_size);
    case CPUDEV_KERNEL_INFO_REQUIRED_SUB_GROUP_COUNT:
      return reply(described->required_sub_group_count);
    case CPUDEV_KERNEL_INFO_CHECKS:
      return reply(described->checks);
    case CPUDEV_KERNEL_INFO_ATTRIBUTES:
      return reply(described->attributes);
    case CPUDEV_KERNEL_INFO_REFERENCE_COUNT:
      return reply(handle_count(*described));
    default:
      fail(CPUDEV_ERROR_INVALID_ENUMERATION, query, " is not a kernel query");
    }
  });
}

cpudev_status cpudev_kernel_get_parameter_info(cpudev_kernel kernel, uint32_t index,
                                               cpudev_parameter_info query, size_t size,
                                               void *value, size_t *size_ret) {
  return api::guard([&] {
    const Ref<Kernel> described = resolve<Kernel>(kernel.id);
    if (index >= described->parameters.size()) {
      fail(CPUDEV_ERROR_INVALID_VALUE, "kernel \"", described->name, "\" has no parameter ", index,
           "; it has ", described->parameters.size());
    }
    const program::Parameter &parameter = described->parameters[index];
    const api::Reply reply{size, value, size_ret};
    switch (query) {
    case CPUDEV_PARAMETER_INFO_NAME:
      return reply(parameter.name);
    case CPUDEV_PARAMETER_INFO_TYPE_NAME:
      return reply(parameter.type_name);
    case CPUDEV_PARAMETER_INFO_KIND:
      return reply(parameter.kind);
    case CPUDEV_PARAMETER_INFO_OFFSET:
      return reply(parameter.offset);
    case CPUDEV_PARAMETER_INFO_SIZE:
      return reply(parameter.size);
    case CPUDEV_PARAMETER_INFO_SCALAR:
      return reply(parameter.scalar);
    case CPUDEV_PARAMETER_INFO_LANES:
      return reply(parameter.lanes);
    case CPUDEV_PARAMETER_INFO_ADDRESS_SPACE:
      return reply(parameter.address_space);
    case CPUDEV_PARAMETER_INFO_QUALIFIERS:
      return reply(parameter.qualifiers);
    case CPUDEV_PARAMETER_INFO_ELEMENT_SIZE:
      return reply(parameter.element_size);
    default:
      fail(CPUDEV_ERROR_INVALID_ENUMERATION, query, " is not a parameter query");
    }
  });
}
