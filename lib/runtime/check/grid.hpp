// The work-items of a checked launch, and the memory of the call that runs them.
#pragma once

#include <cpudev/kernel.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace cpudev::check {

using Axes = std::array<std::uint64_t, 3>;

struct WorkItem {
  Axes global_id{};
  Axes local_id{};
};

class Grid {
public:
  explicit Grid(const cpudev_kernel_state &state) noexcept : state_(state) {}

  std::uint32_t rank() const noexcept { return state_.rank; }
  std::uint32_t items_per_group() const noexcept {
    return volume(std::to_array(state_.local_size));
  }
  /// A group at the edge may have fewer.
  std::uint32_t items_in(std::uint64_t group) const noexcept { return volume(size_of(group)); }

  /// By its global linear id.
  WorkItem item(std::uint64_t linear_id) const noexcept {
    return item_at(split(linear_id, std::to_array(state_.global_size)));
  }

  /// By its group's number and its local linear id.
  WorkItem item(std::uint64_t group, std::uint64_t index) const noexcept {
    Axes place = split(index, size_of(group));
    const Axes id = split(group, std::to_array(state_.group_count));
    for (std::size_t axis = 0; axis < 3; ++axis) {
      place[axis] += id[axis] * state_.local_size[axis];
    }
    return item_at(place);
  }

private:
  static std::uint32_t volume(const Axes &size) noexcept {
    return static_cast<std::uint32_t>(size[0] * size[1] * size[2]);
  }

  static Axes split(std::uint64_t number, const Axes &size) noexcept {
    return {number % size[0], number / size[0] % size[1], number / size[0] / size[1]};
  }

  Axes size_of(std::uint64_t group) const noexcept {
    Axes size = split(group, std::to_array(state_.group_count));
    for (std::size_t axis = 0; axis < 3; ++axis) {
      size[axis] = std::min(state_.local_size[axis],
                            state_.global_size[axis] - size[axis] * state_.local_size[axis]);
    }
    return size;
  }

  WorkItem item_at(const Axes &place) const noexcept {
    WorkItem found;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      found.global_id[axis] = state_.global_offset[axis] + place[axis];
      found.local_id[axis] = place[axis] % state_.local_size[axis];
    }
    return found;
  }

  const cpudev_kernel_state &state_;
};

/// The memory that belongs to the call of a kernel. All other memory is global.
struct CallMemory {
  bool is_local(std::uint64_t address) const noexcept { return address - local < local_size; }
  bool is_item_memory(std::uint64_t address) const noexcept { return address - items < items_size; }

  /// The kernel's frames lie between that of the function that asks and that of its caller.
  bool is_on_stack(std::uint64_t address) const noexcept {
    return address < stack_top &&
           address >= reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  }

  bool is_private(std::uint64_t address) const noexcept {
    return is_item_memory(address) || is_on_stack(address);
  }

  std::uint64_t local = 0;
  std::uint64_t local_size = 0;
  std::uint64_t items = 0;
  std::uint64_t items_size = 0;
  std::uint64_t stack_top = 0;
};

} // namespace cpudev::check
