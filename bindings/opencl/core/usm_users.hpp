// A blocking free waits for the commands that may use the allocation. It must wait for no others,
// since they may depend on a user event that its caller has yet to set.
#pragma once

#include "core/allocation_table.hpp"
#include "core/small_list.hpp"

#include <mutex>
#include <vector>

namespace cpudev::opencl {

/// A set of the types of USM: host, device and shared.
using UsmTypes = unsigned;

constexpr UsmTypes usm_types_of(cl_unified_shared_memory_type_intel type) noexcept {
  return 1U << (type - CL_MEM_TYPE_HOST_INTEL);
}

inline constexpr UsmTypes all_usm_types = usm_types_of(CL_MEM_TYPE_HOST_INTEL) |
                                          usm_types_of(CL_MEM_TYPE_DEVICE_INTEL) |
                                          usm_types_of(CL_MEM_TYPE_SHARED_INTEL);

/// The allocation that holds `address`, if there is one, and every allocation of the `types`.
struct UsmUse {
  const void *address;
  UsmTypes types;
};

/// The commands of one context that may use its USM and may not be complete.
class UsmUsers {
public:
  using Uses = SmallList<UsmUse, 8>;

  /// Records a command that has been submitted. Without memory for that, it waits for the command.
  void add(cpudev_event command, const Uses &uses) noexcept;
  /// Waits for the commands recorded so far that may use the allocation.
  void wait_for_users_of(const AllocationInfo &allocation);

private:
  using NativeEvent = Owned<cpudev_event, cpudev_event_release>;
  struct User {
    NativeEvent command;
    UsmUse use;
  };

  /// The caller holds the mutex.
  void forget_complete() noexcept;

  std::mutex mutex_;
  std::vector<User> users_;
  /// The length at which add() next looks for complete commands.
  size_t next_sweep_ = 0;
};

} // namespace cpudev::opencl
