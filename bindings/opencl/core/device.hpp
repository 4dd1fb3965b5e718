#pragma once

#include "core/handle.hpp"
#include "core/native.hpp"

#include <algorithm>
#include <span>
#include <vector>

namespace cpudev::opencl {

struct Device;
using Devices = std::vector<Ref<Device>>;

struct Device {
  using Handle = cl_device_id;
  using Native = Owned<cpudev_device, cpudev_device_release>;
  static constexpr cl_int invalid = CL_INVALID_DEVICE;

  Device(Native device, Ref<Device> split_from)
      : native(std::move(device)), parent(std::move(split_from)),
        max_group_size(fact<size_t>(CPUDEV_DEVICE_INFO_MAX_WORK_GROUP_SIZE)) {}

  template <class T> T fact(cpudev_device_info query) const {
    return ask<T>(cpudev_device_get_info, native.get(), query);
  }

  template <class T> std::vector<T> facts(cpudev_device_info query) const {
    return ask_list<std::vector<T>>(cpudev_device_get_info, native.get(), query);
  }

  std::string text(cpudev_device_info query) const {
    return ask_text(cpudev_device_get_info, native.get(), query);
  }

  /// Work-items are the lanes of vectors, so a group should fill whole ones.
  size_t preferred_group_multiple() const {
    return fact<std::uint32_t>(CPUDEV_DEVICE_INFO_NATIVE_VECTOR_WIDTH_FLOAT);
  }

  struct Timestamps {
    cl_ulong device = 0;
    cl_ulong host = 0;
  };
  Timestamps timestamps() const;

  using Partition = std::span<const cpudev_partition_property>;
  /// Returns how many sub-devices partition() would make. Both fail on an impossible request.
  std::uint32_t count_parts(Partition request) const;
  Devices partition(Partition request);

  Native native;
  /// The root device has no parent.
  Ref<Device> parent;
  /// The limit holds for a whole work-group, and for each of its axes.
  size_t max_group_size;
};

inline bool contains(const Devices &devices, const Device &device) noexcept {
  return std::ranges::find(devices, &device, &Ref<Device>::get) != devices.end();
}

} // namespace cpudev::opencl
