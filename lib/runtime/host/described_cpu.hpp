#pragma once

#include "target/cpu_identity.hpp"

#include <hwloc.h>

namespace cpudev::host {

/// What hwloc's notes on a machine say of its CPU, in the form in which the CPU would say it.
/// It has the vendor and the signature, but no features.
os::CpuReport described_cpu_report(hwloc_topology_t machine);

/// Empty if hwloc has none.
std::string described_cpu_brand(hwloc_topology_t machine);

} // namespace cpudev::host
