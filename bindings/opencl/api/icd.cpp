// What the ICD loader sees of the driver: its table of calls, and the three exported functions.
#include "api/icd.hpp"

#include "core/platform.hpp"
#include "os/fork_guard.hpp"

#include <algorithm>
#include <string_view>

namespace cpudev::opencl {
namespace {

/// The functions of extensions that became part of OpenCL, and the loader's own.
void *core_function(std::string_view name) noexcept {
  const cl_icd_dispatch &table = dispatch_table;
  return find_function(
      name, {{"clIcdGetPlatformIDsKHR", table.clGetPlatformIDs},
             {"clCreateCommandQueueWithPropertiesKHR", table.clCreateCommandQueueWithProperties},
             {"clCreateProgramWithILKHR", table.clCreateProgramWithIL},
             {"clGetKernelSubGroupInfoKHR", table.clGetKernelSubGroupInfoKHR}});
}

void *function_address(const char *name) {
  for (const auto look_up : {core_function, command_buffer_function, mutable_dispatch_function,
                             recording_function, usm_function, variable_function}) {
    if (void *address = look_up(name != nullptr ? name : "")) {
      return address;
    }
  }
  return nullptr;
}

void *function_address_for_platform(cl_platform_id platform, const char *name) {
  return find<Platform>(platform) != nullptr ? function_address(name) : nullptr;
}

[[gnu::constructor]] void guard_against_forks() noexcept { os::ForkGuard::install(); }

[[gnu::constructor]] void fill_dispatch_table() noexcept {
  for (const auto add_calls : {add_buffer_calls,   add_build_calls,       add_context_calls,
                               add_device_calls,   add_device_info_calls, add_event_calls,
                               add_image_calls,    add_image_info_calls,  add_image_transfer_calls,
                               add_kernel_calls,   add_kernel_info_calls, add_launch_calls,
                               add_map_calls,      add_marker_calls,      add_memory_object_calls,
                               add_platform_calls, add_program_calls,     add_queue_calls,
                               add_sampler_calls,  add_spirv_calls,       add_svm_calls,
                               add_transfer_calls, add_unsupported_calls}) {
    add_calls(dispatch_table);
  }
  dispatch_table.clGetExtensionFunctionAddress = function_address;
  dispatch_table.clGetExtensionFunctionAddressForPlatform = function_address_for_platform;
}

} // namespace

void *find_function(std::string_view name, std::initializer_list<ExtensionFunction> list) noexcept {
  const auto *found = std::ranges::find(list, name, &ExtensionFunction::name);
  return found != list.end() ? found->address : nullptr;
}

} // namespace cpudev::opencl

// The loader exports two of these names too, so the driver itself never refers to them.
using cpudev::opencl::dispatch_table;

[[gnu::visibility("default")]] cl_int
clIcdGetPlatformIDsKHR(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms) {
  return dispatch_table.clGetPlatformIDs(num_entries, platforms, num_platforms);
}

[[gnu::visibility("default")]] cl_int clGetPlatformInfo(cl_platform_id platform,
                                                        cl_platform_info param_name,
                                                        size_t param_value_size, void *param_value,
                                                        size_t *param_value_size_ret) {
  return dispatch_table.clGetPlatformInfo(platform, param_name, param_value_size, param_value,
                                          param_value_size_ret);
}

[[gnu::visibility("default")]] void *clGetExtensionFunctionAddress(const char *func_name) {
  return dispatch_table.clGetExtensionFunctionAddress(func_name);
}
