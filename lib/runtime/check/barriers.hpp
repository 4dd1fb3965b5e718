// Counts the work-items that arrive at the barriers of the running group and its sub-groups.
#pragma once

#include "target/checks.hpp"

#include <vector>

namespace cpudev::check {

class Barriers {
public:
  using Site = const target::CheckSite *;

  /// A barrier from which the first work-item departs.
  struct Meeting {
    /// The lowest work-item that came, and where it waits.
    std::uint32_t index = 0;
    Site site = nullptr;
    /// How many should wait there, and how many do.
    std::uint32_t expected = 0;
    std::uint32_t arrived = 0;
    /// The lowest work-item that does not, and the barrier at which it waits instead, if any.
    std::uint32_t absent_index = 0;
    Site absent_site = nullptr;
    std::uint64_t fence_flags = 0;

    bool is_divergent() const noexcept { return arrived != expected; }
  };

  explicit Barriers(std::uint32_t sub_group_size) noexcept : sub_group_size_(sub_group_size) {}

  void start_group(std::uint32_t items) { items_.assign(items, {}); }

  void arrive(Site site, std::uint32_t index, std::uint64_t fence_flags) noexcept {
    items_[index].site = site;
    items_[index].fence_flags = static_cast<std::uint32_t>(fence_flags);
  }

  /// Whether this work-item's departure is the first from its barrier, and so calls for close().
  bool is_waiting(std::uint32_t index) const noexcept { return items_[index].site != nullptr; }
  /// Lets all go that wait with this work-item.
  Meeting close(std::uint32_t index) noexcept;
  /// Whether the barrier that it was let go from lacked a work-item.
  bool has_diverged(std::uint32_t index) const noexcept { return items_[index].has_diverged; }

private:
  struct Item {
    /// Null unless it waits.
    Site site = nullptr;
    std::uint32_t fence_flags = 0;
    bool has_diverged = false;
  };

  std::uint32_t sub_group_size_;
  std::vector<Item> items_;
};

} // namespace cpudev::check
