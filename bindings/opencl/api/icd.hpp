// Each file of api/ enters its own calls in the loader's table, and icd.cpp lists those files.
#pragma once

#include "core/opencl.hpp"

#include <initializer_list>
#include <string_view>

namespace cpudev::opencl {

void add_buffer_calls(cl_icd_dispatch &table) noexcept;
void add_build_calls(cl_icd_dispatch &table) noexcept;
void add_context_calls(cl_icd_dispatch &table) noexcept;
void add_device_calls(cl_icd_dispatch &table) noexcept;
void add_device_info_calls(cl_icd_dispatch &table) noexcept;
void add_event_calls(cl_icd_dispatch &table) noexcept;
void add_image_calls(cl_icd_dispatch &table) noexcept;
void add_image_info_calls(cl_icd_dispatch &table) noexcept;
void add_image_transfer_calls(cl_icd_dispatch &table) noexcept;
void add_kernel_calls(cl_icd_dispatch &table) noexcept;
void add_kernel_info_calls(cl_icd_dispatch &table) noexcept;
void add_launch_calls(cl_icd_dispatch &table) noexcept;
void add_map_calls(cl_icd_dispatch &table) noexcept;
void add_marker_calls(cl_icd_dispatch &table) noexcept;
void add_memory_object_calls(cl_icd_dispatch &table) noexcept;
void add_platform_calls(cl_icd_dispatch &table) noexcept;
void add_program_calls(cl_icd_dispatch &table) noexcept;
void add_queue_calls(cl_icd_dispatch &table) noexcept;
void add_sampler_calls(cl_icd_dispatch &table) noexcept;
void add_spirv_calls(cl_icd_dispatch &table) noexcept;
void add_svm_calls(cl_icd_dispatch &table) noexcept;
void add_transfer_calls(cl_icd_dispatch &table) noexcept;
void add_unsupported_calls(cl_icd_dispatch &table) noexcept;

/// A function of an extension. The loader's table has no place for it, so it is found by name.
struct ExtensionFunction {
  template <class Function>
  ExtensionFunction(std::string_view known_as, Function *function) noexcept
      : name(known_as), address(reinterpret_cast<void *>(function)) {}

  std::string_view name;
  void *address;
};

// These return null for a name that they do not know.
void *find_function(std::string_view name, std::initializer_list<ExtensionFunction> list) noexcept;
void *command_buffer_function(std::string_view name) noexcept;
void *mutable_dispatch_function(std::string_view name) noexcept;
void *recording_function(std::string_view name) noexcept;
void *usm_function(std::string_view name) noexcept;
void *variable_function(std::string_view name) noexcept;

} // namespace cpudev::opencl
