// What the device says of SPIR-V. All of it depends on whether the translator is installed.
#pragma once

#include "api/answer.hpp"
#include "core/device.hpp"

#include <optional>

namespace cpudev::opencl {

bool runs_spirv(const Device &device);

/// Nothing if `query` is about something else.
std::optional<Answer> describe_spirv(const Device &device, cl_device_info query);

} // namespace cpudev::opencl
