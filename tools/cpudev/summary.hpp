#pragma once

#include "device.hpp"

namespace cli {

/// One screen about a device, and then a line for each of its parts.
void print_summary(const Device &device, const std::vector<Device> &parts);

} // namespace cli
