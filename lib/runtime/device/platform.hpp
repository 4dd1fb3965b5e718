#pragma once

#include "device/device.hpp"

namespace cpudev::device {

/// The one platform's handle.
inline constexpr std::uint64_t platform_id =
    std::uint64_t{static_cast<std::uint8_t>(Kind::platform)} << 56 | 1;

/// Returns the root device. It runs discovery first, unless that has succeeded already.
const Device &start_platform();

/// The root device of the platform that a handle names.
const Device &resolve_platform(std::uint64_t id);

} // namespace cpudev::device
