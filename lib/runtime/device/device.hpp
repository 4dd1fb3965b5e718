#pragma once

#include "host/machine.hpp"
#include "scheduler/team.hpp"
#include "support/handle.hpp"

#include <cpudev/partition.h>

namespace cpudev::device {

/// A device's CPUs, and the facts that depend only on them.
struct Locality {
  explicit Locality(host::Topology cpus);

  host::Topology topology;
  os::HwlocBitmap cpuset;
  /// The domains that split the CPUs, without "next partitionable".
  cpudev_affinity_domain splitting_domains;
};

/// The request that made a sub-device. All the sub-devices of one split share it.
using Request = Ref<const std::vector<cpudev_partition_property>>;

/// A device never changes once it has a handle.
class Device {
public:
  static constexpr Kind kind = Kind::device;

  /// The root device. `machine` outlives it and every device made from it.
  Device(const host::Machine &machine, std::uint32_t spin_us);

  /// A sub-device, bound to some of the parent's CPUs. `request` may be null.
  Device(const Device &parent, const host::CpuPositions &cpus, Request request);

  /// A device with all the parent's CPUs, and caps on its threads and spin time.
  Device(const Device &parent, const cpudev_device_options &caps);

  /// A sub-device with such caps.
  Device(const Device &parent, const host::CpuPositions &cpus, const cpudev_device_options &caps);

  /// A device like its parent, whose ranges are no longer than `max_range`.
  Device(const Device &parent, std::uint64_t max_range);

  /// The threads that run this device's launches.
  const scheduler::Team &team() const noexcept { return team_; }

  /// The instruction set is `machine().isa`, and hwloc's topology is `machine().layout().hwloc`.
  const host::Machine &machine() const noexcept { return machine_; }
  const host::ThreadCount &compute_units() const noexcept { return compute_units_; }

  // The first use of any of these loads the machine's layout, and may throw.
  const Locality &locality() const {
    return locality_->get([this] { return Locality(machine_.layout().topology); });
  }
  const host::Topology &topology() const { return locality().topology; }
  hwloc_const_cpuset_t cpuset() const { return locality().cpuset.get(); }
  std::uint32_t cache_line_size() const;
  std::uint32_t max_mhz() const;

  /// The parent's handle, or zero for the root.
  std::uint64_t parent() const noexcept { return parent_; }
  std::span<const cpudev_partition_property> request() const noexcept;

private:
  void apply(const cpudev_device_options &caps);

  scheduler::Team team_;
  const host::Machine &machine_;
  /// Only the root's is made lazily; a sub-device makes its own at once.
  Ref<const os::Lazy<Locality>> locality_;
  host::ThreadCount compute_units_;
  std::uint64_t parent_ = 0;
  Request request_;
};

/// Set once, by start_platform(): the handle first, and then the device.
struct Root {
  std::uint64_t id = 0;
  std::atomic<const Device *> device{nullptr};
};
extern constinit Root root;

/// The root device if `id` is its handle, else null. The root is never destroyed, so calls on it
/// skip the reference count, which every thread would otherwise write.
inline const Device *find_root(std::uint64_t id) noexcept {
  const Device *device = root.device.load(std::memory_order_acquire);
  return device != nullptr && root.id == id ? device : nullptr;
}

/// Calls `use` with the device that a handle names.
template <class Use> decltype(auto) with_device(std::uint64_t id, Use &&use) {
  if (const Device *device = find_root(id)) [[likely]] {
    return use(*device);
  }
  return use(*resolve<Device>(id));
}

} // namespace cpudev::device
