#include "core/device.hpp"

namespace cpudev::opencl {
namespace {

cpudev_partition_request describe_partition(Device::Partition request) noexcept {
  return {sizeof(cpudev_partition_request), static_cast<std::uint32_t>(request.size()),
          request.data()};
}

} // namespace

Device::Timestamps Device::timestamps() const {
  Timestamps now;
  check(cpudev_device_get_timestamps(native, &now.device, &now.host));
  return now;
}

std::uint32_t Device::count_parts(Partition request) const {
  const cpudev_partition_request described = describe_partition(request);
  const bool is_by_counts = request.empty() || request[0].scheme == CPUDEV_PARTITION_BY_COUNTS;
  std::uint32_t count = 0;
  check(translate(cpudev_device_partition(native, &described, 0, nullptr, &count),
                  CPUDEV_ERROR_INVALID_DEVICE_PARTITION_COUNT,
                  is_by_counts ? CL_INVALID_DEVICE_PARTITION_COUNT : CL_DEVICE_PARTITION_FAILED));
  return count;
}

Devices Device::partition(Partition request) {
  const cpudev_partition_request described = describe_partition(request);
  const std::uint32_t count = count_parts(request);
  std::vector<cpudev_device> handles(count);
  std::vector<Native> natives(count);
  check(cpudev_device_partition(native, &described, count, handles.data(), nullptr));
  for (std::uint32_t i = 0; i < count; ++i) {
    *natives[i].out() = handles[i];
  }
  Devices parts;
  for (Native &part : natives) {
    parts.push_back(Ref<Device>::make(std::move(part), share(*this)));
  }
  return parts;
}

} // namespace cpudev::opencl
