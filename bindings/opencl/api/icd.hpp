// Each file of api/ enters its own calls in the loader's table, and icd.cpp lists those files.
#pragma once

#include "core/opencl.hpp"

namespace cpudev::opencl {

void add_buffer_calls(cl_icd_dispatch &table) noexcept;
void add_build_calls(cl_icd_dispatch &table) noexcept;
void add_context_calls(cl_icd_dispatch &table) noexcept;
void add_device_calls(cl_icd_dispatch &table) noexcept;
void add_device_info_calls(cl_icd_dispatch &table) noexcept;
void add_event_calls(cl_icd_dispatch &table) noexcept;
void add_kernel_calls(cl_icd_dispatch &table) noexcept;
void add_kernel_info_calls(cl_icd_dispatch &table) noexcept;
void add_launch_calls(cl_icd_dispatch &table) noexcept;
void add_map_calls(cl_icd_dispatch &table) noexcept;
void add_marker_calls(cl_icd_dispatch &table) noexcept;
void add_memory_object_calls(cl_icd_dispatch &table) noexcept;
void add_platform_calls(cl_icd_dispatch &table) noexcept;
void add_program_calls(cl_icd_dispatch &table) noexcept;
void add_queue_calls(cl_icd_dispatch &table) noexcept;
void add_svm_calls(cl_icd_dispatch &table) noexcept;
void add_transfer_calls(cl_icd_dispatch &table) noexcept;
void add_unsupported_calls(cl_icd_dispatch &table) noexcept;

} // namespace cpudev::opencl
