#pragma once

#include "device.hpp"

namespace cli {

/// A tree of the device's packages, nodes, caches and cores, in which like parts share a line.
void print_picture(const Device &device, std::size_t indent);

} // namespace cli
