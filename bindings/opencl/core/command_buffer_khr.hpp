// The types and constants of cl_khr_command_buffer 0.9.8 and its mutable dispatch 0.9.5. Khronos'
// headers hold whichever revision was current, and newer ones hide it, so the driver uses none.
#pragma once

#include "core/opencl.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier): these are the names that every revision gives them
struct _cl_command_buffer_khr;
struct _cl_mutable_command_khr;
// NOLINTEND(bugprone-reserved-identifier)

namespace cpudev::opencl::khr {

using CommandBufferHandle = _cl_command_buffer_khr *;
using MutableCommandHandle = _cl_mutable_command_khr *;
using SyncPoint = cl_uint;

enum Error : cl_int {
  invalid_command_buffer = -1138,
  invalid_sync_point_wait_list = -1139,
  invalid_mutable_command = -1141,
};

inline constexpr cl_command_type command_buffer_command = 0x12A8;

enum DeviceQuery : cl_device_info {
  command_buffer_capabilities = 0x12A9,
  supported_queue_properties = 0x129A,
  required_queue_properties = 0x12AA,
  mutable_dispatch_capabilities = 0x12B0,
};

inline constexpr cl_bitfield kernel_printf_capability = 1 << 0;
inline constexpr cl_bitfield simultaneous_use_capability = 1 << 2;

enum Property : cl_properties {
  buffer_flags = 0x1293,
  buffer_asserts = 0x12B7,
  dispatch_updatable_fields = 0x12B1,
  dispatch_asserts = 0x12B8,
};

inline constexpr cl_bitfield simultaneous_use_flag = 1 << 0;
inline constexpr cl_bitfield mutable_flag = 1 << 1;

inline constexpr cl_bitfield no_additional_work_groups = 1 << 0;

inline constexpr cl_bitfield global_offset_field = 1 << 0;
inline constexpr cl_bitfield global_size_field = 1 << 1;
inline constexpr cl_bitfield local_size_field = 1 << 2;
inline constexpr cl_bitfield arguments_field = 1 << 3;
inline constexpr cl_bitfield exec_info_field = 1 << 4;
inline constexpr cl_bitfield all_fields = (1 << 5) - 1;

enum class State : cl_uint { recording, executable, finalized };

enum BufferQuery : cl_uint {
  buffer_queues = 0x1294,
  buffer_num_queues = 0x1295,
  buffer_reference_count = 0x1296,
  buffer_state = 0x1297,
  buffer_properties_array = 0x1298,
  buffer_context = 0x1299,
};

enum CommandQuery : cl_uint {
  command_queue = 0x12A0,
  command_buffer = 0x12A1,
  command_properties_array = 0x12A2,
  command_type = 0x12AD,
  dispatch_kernel = 0x12A3,
  dispatch_dimensions = 0x12A4,
  dispatch_global_offset = 0x12A5,
  dispatch_global_size = 0x12A6,
  dispatch_local_size = 0x12A7,
};

/// Both cl_mutable_dispatch_arg_khr and cl_mutable_dispatch_exec_info_khr.
struct DispatchSetting {
  /// The index of an argument, or the name of execution information.
  cl_uint key;
  size_t size;
  const void *value;
};

inline constexpr cl_uint dispatch_config_type = 0;

struct DispatchConfig {
  MutableCommandHandle command;
  cl_uint num_args;
  cl_uint num_svm_args;
  cl_uint num_exec_infos;
  cl_uint work_dim;
  const DispatchSetting *arg_list;
  const DispatchSetting *arg_svm_list;
  const DispatchSetting *exec_info_list;
  const size_t *global_work_offset;
  const size_t *global_work_size;
  const size_t *local_work_size;
};

} // namespace cpudev::opencl::khr
