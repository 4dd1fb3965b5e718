// Splitting a device's CPUs into sub-devices.
#pragma once

#include "device/device.hpp"

namespace cpudev::device {

cpudev_affinity_domain domains_that_split(const host::Topology &topology) noexcept;

/// The compute units that sub-devices can share out; 0 if the device cannot be split.
std::uint32_t divisible_units(const Device &device);

/// The domains by which the device can be split.
cpudev_affinity_domain usable_domains(const Device &device);

/// The schemes that can give two or more parts.
std::span<const cpudev_partition_scheme> usable_schemes(const Device &device);

struct Split {
  std::vector<host::CpuPositions> parts;
  /// The request, with "next partitionable" replaced by the domain that was chosen.
  Request request;
};

/// Throws if the request is malformed or cannot be met.
Split plan_split(const Device &device, std::span<const cpudev_partition_property> request);

/// The handle of a device on the root's CPUs in `cpuset`. It may be the root's own handle.
std::uint64_t device_from_cpuset(const Device &root_device, hwloc_const_cpuset_t cpuset,
                                 const cpudev_device_options &caps);

} // namespace cpudev::device
