#pragma once

#include "answer.hpp"
#include "handle.hpp"

namespace cpudev::opencl {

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

  /// The ways to split the device, and the request that made it. Each list is `{0}` if empty.
  std::vector<cl_device_partition_property> partition_schemes() const;
  std::vector<cl_device_partition_property> partition_request() const;

  Native native;
  /// Empty on the root.
  Ref<Device> parent;
  /// In all, and on each axis.
  size_t max_group_size;
};

using Devices = std::vector<Ref<Device>>;

bool contains(const Devices &devices, const Device &device) noexcept;

/// The devices of a call's `device_list`, which must be among `allowed`. Null means all of those.
Devices choose_devices(const Devices &allowed, cl_uint count, const cl_device_id *list);

} // namespace cpudev::opencl
