#pragma once

#include "target/isa.hpp"

#include <cpudev/capabilities.h>

namespace cpudev::host {

/// The products that the matrix unit can do, going by its features and never by the CPU's model.
std::vector<cpudev_matrix_combination> matrix_combinations(const target::Isa &isa);

} // namespace cpudev::host
