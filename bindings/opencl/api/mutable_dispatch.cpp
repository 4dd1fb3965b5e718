// Updating and querying the launches of a command buffer.
#include "api/entry.hpp"
#include "api/icd.hpp"
#include "api/kernel.hpp"
#include "api/recordable.hpp"
#include "core/command_buffer.hpp"

namespace cpudev::opencl {
namespace {

void require_updatable(const Dispatch &dispatch, const khr::DispatchConfig &config) {
  const auto require_field = [&](cl_bitfield field, bool is_changed, const char *reason) {
    require(!is_changed || (dispatch.updatable_fields & field) != 0, CL_INVALID_OPERATION, reason);
  };
  require_field(khr::global_offset_field, config.global_work_offset != nullptr,
                "the command's global offset is not updatable");
  require_field(khr::global_size_field, config.global_work_size != nullptr,
                "the command's global size is not updatable");
  require_field(khr::local_size_field, config.local_work_size != nullptr,
                "the command's local size is not updatable");
  require_field(khr::arguments_field, config.num_args != 0 || config.num_svm_args != 0,
                "the command's arguments are not updatable");
  require_field(khr::exec_info_field, config.num_exec_infos != 0,
                "the command's execution information is not updatable");
}

std::span<const khr::DispatchSetting> checked_list(const khr::DispatchSetting *list,
                                                   cl_uint count) {
  require((list == nullptr) == (count == 0), CL_INVALID_VALUE,
          "a list of a configuration must be NULL exactly when its length is zero");
  return {list, count};
}

void update_arguments(const Context &context, KernelArguments &arguments,
                      const khr::DispatchConfig &config) {
  for (const auto &[index, size, value] : checked_list(config.arg_list, config.num_args)) {
    set_argument(context, arguments, index, size, value);
  }
  for (const auto &[index, size, value] : checked_list(config.arg_svm_list, config.num_svm_args)) {
    set_svm_argument(arguments, index, value);
  }
  for (const auto &[name, size, value] :
       checked_list(config.exec_info_list, config.num_exec_infos)) {
    set_exec_info(arguments, name, size, value);
  }
}

StoredRange updated_range(const StoredRange &before, const khr::DispatchConfig &config,
                          const Device &device) {
  require(config.work_dim == 0 || config.work_dim == before.rank, CL_INVALID_OPERATION,
          "work_dim differs from the one that was recorded");
  const auto newer = [](const size_t *given, const size_t *kept) {
    return given != nullptr ? given : kept;
  };
  const NDRange old = before.view();
  return StoredRange(checked_range({old.rank, newer(config.global_work_offset, old.offset),
                                    newer(config.global_work_size, old.global_size),
                                    newer(config.local_work_size, old.local_size)},
                                   device));
}

void update_commands(CommandBuffer &buffer, cl_uint count, const cl_uint *types,
                     const void **configs) {
  CommandBuffer::Update update(buffer);
  require((types == nullptr) == (count == 0) && (configs == nullptr) == (count == 0),
          CL_INVALID_VALUE,
          "config_types and configs must be NULL exactly when num_configs is zero");
  for (cl_uint i = 0; i < count; ++i) {
    require(types[i] == khr::dispatch_config_type, CL_INVALID_VALUE,
            "the type of a configuration is unknown");
    require(configs[i] != nullptr, CL_INVALID_VALUE, "a configuration is NULL");
    const auto &config = *static_cast<const khr::DispatchConfig *>(configs[i]);
    Dispatch &dispatch = resolve<Dispatch>(config.command);
    require(&dispatch.buffer == &buffer, Dispatch::invalid,
            "the command belongs to another command buffer");
    require_updatable(dispatch, config);
    Dispatch::Settings &settings = update.change(dispatch);
    update_arguments(buffer.context(), settings.arguments, config);
    settings.range = updated_range(settings.range, config, *buffer.queue->device);
  }
  update.commit();
}

Answer get_mutable_command_info(Dispatch &dispatch, cl_uint query) {
  const StoredRange range = dispatch.buffer.range_of(dispatch);
  const auto axes = [&](const std::array<size_t, 3> &sizes) {
    return std::vector<size_t>(sizes.begin(), sizes.begin() + range.rank);
  };
  switch (query) {
  case khr::command_queue:
    return handle_of(dispatch.buffer.queue);
  case khr::command_buffer:
    return handle_of(dispatch.buffer);
  case khr::command_type:
    return cl_command_type{CL_COMMAND_NDRANGE_KERNEL};
  case khr::command_properties_array:
    return dispatch.property_list;
  case khr::dispatch_kernel:
    return handle_of(dispatch.kernel);
  case khr::dispatch_dimensions:
    return range.rank;
  case khr::dispatch_global_offset:
    return axes(range.offset);
  case khr::dispatch_global_size:
    return axes(range.global_size);
  case khr::dispatch_local_size:
    return axes(range.local_size);
  default:
    unknown_query();
  }
}

} // namespace

void *mutable_dispatch_function(std::string_view name) noexcept {
  return find_function(name, {{"clUpdateMutableCommandsKHR", entry<update_commands>},
                              {"clGetMutableCommandInfoKHR", entry<get_mutable_command_info>}});
}

} // namespace cpudev::opencl
