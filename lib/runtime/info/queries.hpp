#pragma once

#include "info/table.hpp"

namespace cpudev::info {

/// The platform answers through its root device.
extern constinit const QueryTable platform_queries;
extern constinit const QueryTable device_queries;

} // namespace cpudev::info
