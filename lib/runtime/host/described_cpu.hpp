#pragma once

#include "target/cpu_identity.hpp"

#include <hwloc.h>

namespace cpudev::host {

/// A CPU report built from the info attributes of a machine that hwloc describes. It has the vendor
/// and the signature, but no features.
os::CpuReport described_cpu_report(hwloc_topology_t machine);

/// Empty if hwloc has none.
std::string described_cpu_brand(hwloc_topology_t machine);

} // namespace cpudev::host
