// Which accesses of a launch happen before which.
//
// One thread runs the groups in turn, and a logical clock advances at each group, barrier, fence
// and release. Within a group, an access precedes a later one if a barrier between them fences its
// kind of memory, or follows its release. Through atomics, it precedes one if two things hold: its
// work-item has since published it, and the later work-item has acquired a write that is no older
// than it.
//
// That rule forgets which location published an access. So it costs constant time where vector
// clocks would grow with the launch, and it can only find too much order, never too little.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

namespace cpudev::check {

using Time = std::uint32_t;

/// The values are the bit numbers of OpenCL's fence flags.
enum class Space : std::uint8_t { local, global };

/// One word. With bit-fields, compilers write it in parts and stall when they read it whole.
class Access {
public:
  Access() = default;
  Access(Time time, std::uint64_t site, std::uint64_t index, bool writes, bool is_atomic) noexcept
      : bits_(std::uint64_t{time} << 32 | site << 16 | index << 2 | (writes ? 2U : 0U) |
              (is_atomic ? 1U : 0U)) {}

  /// False for the default, which is no access.
  explicit operator bool() const noexcept { return site() != 0; }

  /// It tells the group too.
  Time time() const noexcept { return static_cast<Time>(bits_ >> 32); }
  /// Its number among the launch's sites, from 1.
  std::uint32_t site() const noexcept { return bits_ >> 16 & 0xffff; }
  std::uint32_t index() const noexcept { return bits_ >> 2 & 0x3fff; }
  bool writes() const noexcept { return (bits_ & 2) != 0; }
  bool is_atomic() const noexcept { return (bits_ & 1) != 0; }

private:
  std::uint64_t bits_ = 0;
};

class Ordering {
public:
  Ordering(std::uint32_t items_per_group, std::uint32_t sub_group_size);

  /// Groups are numbered from zero, in the order in which they start.
  void start_group();
  bool is_of_this_group(Access access) const noexcept { return access.time() >= group_start_; }
  std::uint32_t group_of(Access access) const noexcept;
  Time now() const noexcept { return now_; }
  /// After billions of ticks, the clock stops and nothing more can be told.
  bool is_exhausted() const noexcept { return now_ == UINT32_MAX; }

  /// Whether `earlier` happens before what the work-item `index` does now.
  bool precedes(Access earlier, std::uint32_t index, Space space) const noexcept {
    if (is_of_this_group(earlier)) {
      const auto kind = static_cast<std::size_t>(space);
      if (earlier.index() == index || earlier.time() < whole_.barrier[kind] ||
          ((earlier.index() ^ index) >> sub_group_bits_ == 0 &&
           earlier.time() < sub_groups_[index >> sub_group_bits_].barrier[kind]) ||
          earlier.time() < std::min(last_barrier_, items_[earlier.index()].released)) {
        return true;
      }
    } else if (space == Space::local) {
      return true; // It was another group's memory.
    }
    return earlier.time() < newest_seen_ && precedes_through_atomics(earlier, index);
  }

  /// A part of precedes() that is quick to tell. It is true for no access at all.
  bool plainly_precedes(Access earlier, std::uint32_t index, Space space) const noexcept {
    if (space == Space::local) {
      return earlier.time() < local_horizon_ || earlier.index() == index;
    }
    return is_of_this_group(earlier) ? earlier.index() == index || earlier.time() < global_barrier()
                                     : !earlier;
  }

  /// An atomic read of the location that `write` wrote last.
  [[gnu::always_inline]] void read_atomically(std::uint32_t index, Access write,
                                              bool acquires) noexcept {
    Item &item = items_[index];
    const Time seen = write.time() + 1;
    item.seen = std::max(item.seen, seen);
    newest_seen_ = std::max(newest_seen_, seen);
    if (acquires) {
      item.acquired = std::max(item.acquired, seen);
    }
  }
  void write_atomically(std::uint32_t index, bool releases);
  /// Does the same for a relaxed write, unless that would publish anything.
  [[gnu::always_inline]] bool try_write_relaxed(std::uint32_t index) noexcept {
    if (has_anything_to_publish(index)) {
      return false;
    }
    tick();
    return true;
  }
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
    /// By a fence or an atomic. The next atomic write or barrier passes that on.
    Time released = 0;
    /// What its atomic reads have seen, and a fence would acquire.
    Time seen = 0;
    Time acquired = 0;
  };

  struct Published {
    Time whole = 0;
    std::vector<Time> sub_groups;
    std::vector<Time> items;
  };

  Time global_barrier() const noexcept {
    return whole_.barrier[static_cast<std::size_t>(Space::global)];
  }
  Time sub_group_barrier_of(std::uint32_t index) const noexcept {
    const Team &team = sub_groups_[index >> sub_group_bits_];
    return std::max(team.barrier[0], team.barrier[1]);
  }
  bool has_anything_to_publish(std::uint32_t index) const noexcept {
    return (items_[index].released | global_barrier() | sub_group_barrier_of(index)) != 0;
  }
  bool precedes_through_atomics(Access earlier, std::uint32_t index) const noexcept;
  void pass_barrier(Team &team, std::uint64_t fence_flags) noexcept;
  Time tick() noexcept { return now_ += is_exhausted() ? 0 : 1; }

  std::uint32_t sub_group_bits_;
  std::vector<Time> group_starts_;
  Time group_start_ = 0;
  Time now_ = 0;
  /// The greatest `seen` in the running group.
  Time newest_seen_ = 0;
  /// That of the whole group, whatever it fenced.
  Time last_barrier_ = 0;
  /// The group's start, or its last barrier that fenced local memory.
  Time local_horizon_ = 0;
  Team whole_;
  std::vector<Team> sub_groups_;
  std::vector<Item> items_;
  /// By group, for those that have published anything.
  std::unordered_map<std::uint32_t, Published> published_;
};

} // namespace cpudev::check
