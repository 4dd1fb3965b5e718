// Reading and writing the arguments that name or describe devices.
#pragma once

#include "core/platform.hpp"

#include <vector>

namespace cpudev::opencl {

/// Returns the root device. Fails unless it is of `type`.
Device &device_of_type(const Platform &platform, cl_device_type type);

/// Returns the devices of a call's `device_list`, which must be among `allowed`. A null list means
/// all of those.
Devices choose_devices(const Devices &allowed, cl_uint count, const cl_device_id *list);

using PartitionProperties = std::vector<cl_device_partition_property>;

/// These return the ways to split a device, and the request that made it. An empty list is `{0}`.
PartitionProperties partition_schemes(const Device &device);
PartitionProperties partition_request(const Device &device);

} // namespace cpudev::opencl
