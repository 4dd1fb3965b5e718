// Sub-devices, references to devices, and their timers.
#include "api/device.hpp"

#include "api/entry.hpp"
#include "api/icd.hpp"

#include <bit>

namespace cpudev::opencl {
namespace {

/// Returns zero for a scheme that OpenCL lacks.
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
  if (scheme == CPUDEV_PARTITION_EQUALLY) {
    const auto units = device.fact<std::uint32_t>(CPUDEV_DEVICE_INFO_MAX_COMPUTE_UNITS);
    require(request[0].value <= units, CL_INVALID_DEVICE_PARTITION_COUNT,
            "a part would have more compute units than the device");
    require(request[0].value < units, CL_DEVICE_PARTITION_FAILED,
            "equal parts must be smaller than the device; a split by counts may take all units");
  } else {
    const auto domains = device.fact<std::uint32_t>(CPUDEV_DEVICE_INFO_PARTITION_AFFINITY_DOMAIN);
    require(std::has_single_bit(request[0].value) && (request[0].value & domains) != 0,
            CL_INVALID_VALUE, "the device does not support that affinity domain");
  }
  return request;
}

void create_sub_devices(Device &device, const cl_device_partition_property *properties,
                        cl_uint capacity, cl_device_id *sub_devices, cl_uint *count_ret) {
  const std::vector<cpudev_partition_property> request = read_partition(device, properties);
  const cl_uint count = device.count_parts(request);
  if (sub_devices != nullptr) {
    require(capacity >= count, CL_INVALID_VALUE, "num_devices is less than the number of parts");
    for (Ref<Device> &part : device.partition(request)) {
      *sub_devices++ = publish(std::move(part));
    }
  }
  if (count_ret != nullptr) {
    *count_ret = count;
  }
}

void retain_device(Device &device) {
  if (device.parent) {
    retain_object(device);
  }
}

void release_device(Device &device) {
  if (device.parent) {
    release_object(device);
  }
}

void get_device_and_host_timer(Device &device, cl_ulong *device_time, cl_ulong *host_time) {
  require(device_time != nullptr && host_time != nullptr, CL_INVALID_VALUE,
          "there is no place for a timestamp");
  const Device::Timestamps now = device.timestamps();
  *device_time = now.device;
  *host_time = now.host;
}

void get_host_timer(Device &device, cl_ulong *host_time) {
  cl_ulong device_time = 0;
  get_device_and_host_timer(device, &device_time, host_time);
}

} // namespace

PartitionProperties partition_schemes(const Device &device) {
  PartitionProperties names;
  for (const auto scheme : device.facts<std::uint32_t>(CPUDEV_DEVICE_INFO_SUPPORTED_PARTITIONS)) {
    if (const cl_device_partition_property name = scheme_name(scheme)) {
      names.push_back(name);
    }
  }
  return names.empty() ? PartitionProperties{0} : names;
}

PartitionProperties partition_request(const Device &device) {
  const auto request = device.facts<cpudev_partition_property>(CPUDEV_DEVICE_INFO_PARTITION_TYPE);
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

Device &device_of_type(const Platform &platform, cl_device_type type) {
  constexpr cl_device_type ours = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU;
  constexpr cl_device_type known =
      ours | CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
  // CL_DEVICE_TYPE_ALL has 32 bits, but programs also ask with all 64.
  require((type & known) != 0, CL_INVALID_DEVICE_TYPE, "device_type is not a type of device");
  require((type & ours) != 0, CL_DEVICE_NOT_FOUND, "the only device is a CPU");
  return *platform.root;
}

Devices choose_devices(const Devices &allowed, cl_uint count, const cl_device_id *list) {
  require((list == nullptr) == (count == 0), CL_INVALID_VALUE,
          "device_list must be NULL exactly when num_devices is zero");
  Devices chosen;
  for (cl_uint i = 0; i < count; ++i) {
    Device &device = resolve<Device>(list[i]);
    require(contains(allowed, device), CL_INVALID_DEVICE,
            "a device is not one of the context's or the program's");
    chosen.push_back(share(device));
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
