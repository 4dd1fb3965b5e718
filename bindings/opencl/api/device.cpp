#include "device.hpp"

#include "entry.hpp"

#include <algorithm>

namespace cpudev::opencl {
namespace {

using PartitionProperties = std::vector<cl_device_partition_property>;

/// Zero for a scheme that OpenCL lacks.
cl_device_partition_property scheme_name(cpudev_partition_scheme scheme) noexcept {
  switch (scheme) {
  case CPUDEV_PARTITION_EQUALLY:
    return CL_DEVICE_PARTITION_EQUALLY;
  case CPUDEV_PARTITION_BY_COUNTS:
    return CL_DEVICE_PARTITION_BY_COUNTS;
  case CPUDEV_PARTITION_BY_AFFINITY_DOMAIN:
    return CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN;
  default:
    return 0;
  }
}

std::vector<cpudev_partition_property> read_partition(const Device &device,
                                                      const cl_device_partition_property *next) {
  require(next != nullptr, CL_INVALID_VALUE, "properties is NULL");
  const cl_device_partition_property name = *next++;
  cpudev_partition_scheme scheme = 0;
  for (const auto usable : device.facts<std::uint32_t>(CPUDEV_DEVICE_INFO_SUPPORTED_PARTITIONS)) {
    if (name != 0 && scheme_name(usable) == name) {
      scheme = usable;
    }
  }
  require(scheme != 0, CL_INVALID_VALUE, "the device does not support that way to split it");

  std::vector<cpudev_partition_property> request;
  if (scheme == CPUDEV_PARTITION_BY_COUNTS) {
    for (; *next != CL_DEVICE_PARTITION_BY_COUNTS_LIST_END; ++next) {
      require(*next > 0 && *next <= CL_INT_MAX, CL_INVALID_DEVICE_PARTITION_COUNT,
              "a count of compute units is out of range");
      request.push_back({scheme, static_cast<std::uint32_t>(*next)});
    }
    return request;
  }
  require(next[0] > 0 && next[0] <= CL_INT_MAX && next[1] == 0, CL_INVALID_VALUE,
          "this way to split a device takes one positive value");
  request.push_back({scheme, static_cast<std::uint32_t>(*next)});
  if (scheme == CPUDEV_PARTITION_BY_AFFINITY_DOMAIN) {
    const auto domains = device.fact<std::uint32_t>(CPUDEV_DEVICE_INFO_PARTITION_AFFINITY_DOMAIN);
    require(std::has_single_bit(request[0].value) && (request[0].value & domains) != 0,
            CL_INVALID_VALUE, "the device does not support that affinity domain");
  }
  return request;
}

void create_sub_devices(Device &device, const cl_device_partition_property *properties,
                        cl_uint capacity, cl_device_id *sub_devices, cl_uint *count_ret) {
  const std::vector<cpudev_partition_property> entries = read_partition(device, properties);
  const cpudev_partition_request request{sizeof request, static_cast<std::uint32_t>(entries.size()),
                                         entries.data()};
  std::uint32_t count = 0;
  const cpudev_status status = cpudev_device_partition(device.native, &request, 0, nullptr, &count);
  check(translate(status, CPUDEV_ERROR_INVALID_DEVICE_PARTITION_COUNT,
                  properties[0] == CL_DEVICE_PARTITION_BY_COUNTS ? CL_INVALID_DEVICE_PARTITION_COUNT
                                                                 : CL_DEVICE_PARTITION_FAILED));
  if (sub_devices != nullptr) {
    require(capacity >= count, CL_INVALID_VALUE, "num_devices is less than the number of parts");
    std::vector<cpudev_device> handles(count);
    std::vector<Device::Native> natives(count);
    check(cpudev_device_partition(device.native, &request, count, handles.data(), nullptr));
    for (std::uint32_t i = 0; i < count; ++i) {
      *natives[i].out() = handles[i];
    }
    Devices parts;
    for (Device::Native &native : natives) {
      parts.push_back(Ref<Device>::make(std::move(native), device));
    }
    for (Ref<Device> &part : parts) {
      *sub_devices++ = publish(std::move(part));
    }
  }
  if (count_ret != nullptr) {
    *count_ret = count;
  }
}

void retain_device(Device &device) {
  if (device.parent) {
    retain(device);
  }
}

void release_device(Device &device) {
  if (device.parent) {
    release(device);
  }
}

void get_device_and_host_timer(Device &device, cl_ulong *device_time, cl_ulong *host_time) {
  require(device_time != nullptr && host_time != nullptr, CL_INVALID_VALUE,
          "there is no place for a timestamp");
  check(cpudev_device_get_timestamps(device.native, device_time, host_time));
}

void get_host_timer(Device &device, cl_ulong *host_time) {
  cl_ulong device_time = 0;
  get_device_and_host_timer(device, &device_time, host_time);
}

} // namespace

PartitionProperties Device::partition_schemes() const {
  PartitionProperties names;
  for (const auto scheme : facts<std::uint32_t>(CPUDEV_DEVICE_INFO_SUPPORTED_PARTITIONS)) {
    if (const cl_device_partition_property name = scheme_name(scheme)) {
      names.push_back(name);
    }
  }
  return names.empty() ? PartitionProperties{0} : names;
}

PartitionProperties Device::partition_request() const {
  const auto request = facts<cpudev_partition_property>(CPUDEV_DEVICE_INFO_PARTITION_TYPE);
  PartitionProperties properties;
  if (!request.empty()) {
    properties.push_back(scheme_name(request[0].scheme));
    for (const cpudev_partition_property &property : request) {
      properties.push_back(property.value);
    }
    if (request[0].scheme == CPUDEV_PARTITION_BY_COUNTS) {
      properties.push_back(CL_DEVICE_PARTITION_BY_COUNTS_LIST_END);
    }
  }
  properties.push_back(0);
  return properties;
}

bool contains(const Devices &devices, const Device &device) noexcept {
  return std::find(devices.begin(), devices.end(), &device) != devices.end();
}

Devices choose_devices(const Devices &allowed, cl_uint count, const cl_device_id *list) {
  require((list == nullptr) == (count == 0), CL_INVALID_VALUE,
          "device_list must be NULL exactly when num_devices is zero");
  Devices chosen;
  for (cl_uint i = 0; i < count; ++i) {
    Device &device = resolve<Device>(list[i]);
    require(contains(allowed, device), CL_INVALID_DEVICE,
            "a device is not one of the context's or the program's");
    chosen.emplace_back(device);
  }
  return count == 0 ? allowed : chosen;
}

void add_device_calls(cl_icd_dispatch &table) noexcept {
  table.clCreateSubDevices = entry<create_sub_devices>;
  table.clRetainDevice = entry<retain_device>;
  table.clReleaseDevice = entry<release_device>;
  table.clGetDeviceAndHostTimer = entry<get_device_and_host_timer>;
  table.clGetHostTimer = entry<get_host_timer>;
}

} // namespace cpudev::opencl
