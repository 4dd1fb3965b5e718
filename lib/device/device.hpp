#pragma once

#include "exec/team.hpp"
#include "support/handle.hpp"

namespace cpudev::device {

class Device {
public:
  static constexpr Kind kind = Kind::device;

  /// The threads that run this device's launches.
  const exec::Team &team() const noexcept { return team_; }

private:
  exec::Team team_;
};

/// The root device if `id` is its handle, else null. The root is never destroyed, so calls on it
/// skip the reference count, which every thread would otherwise write.
const Device *find_root(std::uint64_t id) noexcept;

/// Calls `use` with the device that a handle names.
template <class Use> decltype(auto) with_device(std::uint64_t id, Use &&use) {
  if (const Device *root = find_root(id)) [[likely]] {
    return use(*root);
  }
  return use(*resolve<Device>(id));
}

} // namespace cpudev::device
