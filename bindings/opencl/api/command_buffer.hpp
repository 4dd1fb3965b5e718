#pragma once

#include "api/answer.hpp"
#include "core/command_buffer_khr.hpp"

#include <initializer_list>
#include <optional>
#include <vector>

namespace cpudev::opencl {

/// A property whose value is a set of flags.
struct FlagsProperty {
  khr::Property name;
  cl_bitfield known_flags;
  /// Receives the value, if the list has one.
  cl_bitfield &value;
};

/// Reads the properties of a command buffer or a command, which must be among the `allowed`.
/// Returns a copy of the list.
std::vector<cl_properties> read_flags_properties(const cl_properties *list,
                                                 std::initializer_list<FlagsProperty> allowed);

/// Answers the queries of a device that belong to command buffers.
std::optional<Answer> describe_command_buffers(cl_device_info query);

} // namespace cpudev::opencl
