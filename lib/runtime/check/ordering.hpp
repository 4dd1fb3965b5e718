// Which accesses of a launch happen before which.
//
// One thread runs the groups in turn, and a logical clock advances at each barrier, fence and
// release. Within a group, an access precedes a later one if a barrier between them fences its kind
// of memory. Through atomics, it precedes one if two things hold: its work-item has since published
// it, and the later work-item has acquired a write that is no older than it.
//
// That rule forgets which location published an access. So it costs constant time where vector
// clocks would grow with the launch, and it can only find too much order, never too little.
#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

namespace cpudev::check {

using Time = std::uint32_t;

/// The values are the bit numbers of OpenCL's fence flags.
enum class Space : std::uint8_t { local, global };

struct Access {
  std::uint32_t group;
  Time time;
  /// Its number among the launch's sites, from 1. Zero if there is no access.
  std::uint16_t site;
  std::uint16_t index : 14;
  std::uint16_t writes : 1;
  std::uint16_t is_atomic : 1;
};

class Ordering {
public:
  Ordering(std::uint32_t items_per_group, std::uint32_t sub_group_size);

  void start_group(std::uint32_t group);
  std::uint32_t group() const noexcept { return group_; }
  Time now() const noexcept { return now_; }
  /// After billions of barriers and releases, the clock stops and nothing more can be told.
  bool is_exhausted() const noexcept { return now_ == UINT32_MAX; }

  /// Whether `earlier` happens before what the work-item `index` does now.
  bool precedes(const Access &earlier, std::uint32_t index, Space space) const noexcept {
    if (earlier.group == group_) {
      const auto kind = static_cast<std::size_t>(space);
      if (earlier.index == index || earlier.time < whole_.barrier[kind] ||
          ((earlier.index ^ index) >> sub_group_bits_ == 0 &&
           earlier.time < sub_groups_[index >> sub_group_bits_].barrier[kind])) {
        return true;
      }
    } else if (space == Space::local) {
      return true; // It was another group's memory.
    }
    return earlier.time < newest_seen_ && precedes_through_atomics(earlier, index);
  }

  /// An atomic read of the location that `write` wrote last.
  void read_atomically(std::uint32_t index, const Access &write, bool acquires) noexcept;
  void write_atomically(std::uint32_t index, bool releases);
  void fence(std::uint32_t index) noexcept;
  void group_barrier(std::uint64_t fence_flags) noexcept;
  void sub_group_barrier(std::uint32_t index, std::uint64_t fence_flags) noexcept;

private:
  // Each time below stands for the accesses that are older than it.

  /// A group or a sub-group.
  struct Team {
    /// By Space.
    std::array<Time, 2> barrier{};
    Time acquired = 0;
  };

  struct Item {
    Time fenced = 0;
    /// What its atomic reads have seen, and a fence would acquire.
    Time seen = 0;
    Time acquired = 0;
  };

  struct Published {
    Time whole = 0;
    std::vector<Time> sub_groups;
    std::vector<Time> items;
  };

  bool precedes_through_atomics(const Access &earlier, std::uint32_t index) const noexcept;
  void pass_barrier(Team &team, std::uint64_t fence_flags) noexcept;
  Time tick() noexcept { return now_ += is_exhausted() ? 0 : 1; }

  std::uint32_t sub_group_bits_;
  std::uint32_t group_ = 0;
  Time now_ = 0;
  /// The greatest `seen` in the running group.
  Time newest_seen_ = 0;
  Team whole_;
  std::vector<Team> sub_groups_;
  std::vector<Item> items_;
  /// By group, for those that have published anything.
  std::unordered_map<std::uint32_t, Published> published_;
};

} // namespace cpudev::check
