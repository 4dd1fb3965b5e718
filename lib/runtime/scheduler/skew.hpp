// Balancing a loop whose time lies in a few of its items.
//
// A thread sizes its next chunk by its last one, so after cheap items it takes a long chunk, and no
// thief can share the slow items inside. Each job therefore measures its slow chunks, and the next
// launch is cut finely enough to spread them. The cut is even over the whole range, because the
// slow items may move, and its cost is held to a fraction of their time.
//
// A preempted thread has a slow chunk too. On a busy machine a finer cut takes longer, is preempted
// more, and would ask for a still finer one. So once the cut is fine, slow chunks count only if
// they lie together, or where the last launch had them.
#pragma once

#include "scheduler/tuning.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace cpudev::scheduler {

/// A range of this fineness is run in at least `2^fineness` chunks.
using Fineness = std::uint32_t;

/// The greatest fineness that asks for no more than `chunks`.
constexpr Fineness fineness_of(std::uint64_t chunks) noexcept {
  return std::min(static_cast<Fineness>(63 - std::countl_zero(chunks | 1)), tuning::most_fineness);
}

/// Where a chunk begins, in 256ths of its range.
using Place = std::uint8_t;

constexpr bool are_within(std::uint64_t reach, std::uint64_t a, std::uint64_t b) noexcept {
  return a <= b + reach && b <= a + reach;
}

/// The chunks of a job that took much longer than the loop's average predicts.
class SlowChunks {
public:
  /// `usual_units` take tuning::chunk_time on average. The thread's `shortest_ns` for a chunk
  /// bounds the fixed cost of a call, which would otherwise make every small chunk look slow.
  static bool is_slow(std::uint64_t units, std::uint64_t ns, std::uint64_t usual_units,
                      std::uint64_t shortest_ns) noexcept {
    constexpr std::uint64_t slow_time = tuning::slow_factor * tuning::chunk_time;
    return ns > tuning::shortest_probe &&
           (ns > slow_time ||
            (ns > tuning::slow_factor * shortest_ns && ns * usual_units > units * slow_time));
  }

  /// Forgets the chunks, with one store.
  void clear() noexcept { total_ns_ = 0; }

  /// All but `ns` are in units. `longest_chunk` is the job's limit.
  void add(std::uint32_t begin, std::uint32_t units, std::uint64_t ns,
           std::uint32_t longest_chunk) noexcept {
    if (total_ns_ == 0) {
      *this = {};
    }
    const Chunk chunk{ns, begin};
    total_ns_ += ns;
    clustered_ns_ += shared_time(last_, chunk, longest_chunk);
    unit_ns_ = std::max(unit_ns_, ns / units + 1);
    last_ = chunk;
    longest_ = ns > longest_.ns ? chunk : longest_;
  }

  /// Adds another thread's chunks to a new object.
  void merge(const SlowChunks &other, std::uint32_t longest_chunk) noexcept {
    if (other.total_ns_ != 0) {
      total_ns_ += other.total_ns_;
      clustered_ns_ += other.clustered_ns_ + shared_time(longest_, other.longest_, longest_chunk);
      unit_ns_ = std::max(unit_ns_, other.unit_ns_);
      longest_ = other.longest_.ns > longest_.ns ? other.longest_ : longest_;
    }
  }

  /// What the chunks of a job ask of the next launch.
  struct Demand {
    /// The fineness at which no chunk would have held up the job.
    std::uint8_t fineness = 0;
    /// The same, on the evidence of only those slow chunks that lie together.
    std::uint8_t clustered_fineness = 0;
    /// Where the longest chunk lies.
    Place place = 0;
  };

  Demand demand(std::uint64_t units, std::uint64_t busy_ns, std::uint32_t threads) const noexcept {
    const std::uint64_t fair_ns = busy_ns / (threads * tuning::chunks_per_thread) + 1;
    if (total_ns_ < std::max(2 * fair_ns, tuning::least_skew)) {
      return {};
    }
    const std::uint64_t needed = std::min<std::uint64_t>(unit_ns_, UINT32_MAX) * units / fair_ns;
    const auto within_budget = [&](std::uint64_t slow_ns) {
      return static_cast<std::uint8_t>(
          fineness_of(std::min(needed, slow_ns / tuning::slow_time_per_chunk)));
    };
    // A cluster's longest chunks count only as much as their neighbours, which understates it.
    return {within_budget(total_ns_), within_budget(std::min(total_ns_, 4 * clustered_ns_)),
            static_cast<Place>(std::uint64_t{longest_.begin} * 256 / units)};
  }

private:
  struct Chunk {
    std::uint64_t ns = 0;
    std::uint32_t begin = 0;
  };

  /// For neighbours, the shorter one's time: a preempted chunk may be followed by one that is slow
  /// only for its cold cache.
  static std::uint64_t shared_time(Chunk a, Chunk b, std::uint64_t longest_chunk) noexcept {
    return are_within(2 * longest_chunk, a.begin, b.begin) ? std::min(a.ns, b.ns) : 0;
  }

  std::uint64_t total_ns_ = 0;
  std::uint64_t clustered_ns_ = 0;
  /// The time of a unit in the slowest chunk.
  std::uint64_t unit_ns_ = 0;
  Chunk last_;
  Chunk longest_;
};

/// The fineness for a loop's next launch. It falls one step at a time, since slow items may come
/// and go, but at once to where the chunks cost little beside the loop's time.
inline Fineness next_fineness(Fineness last, Place last_place, SlowChunks::Demand demand,
                              std::uint64_t busy_ns) noexcept {
  const bool trusts_all = last <= tuning::first_fineness || are_within(1, last_place, demand.place);
  const Fineness wanted =
      std::min<Fineness>(trusts_all ? demand.fineness : demand.clustered_fineness,
                         std::max(last + tuning::fineness_step, tuning::ready_fineness));
  const Fineness cheap = fineness_of(busy_ns / tuning::last_chunk_time);
  return last > wanted ? std::max(wanted, std::min(last - 1, cheap)) : wanted;
}

} // namespace cpudev::scheduler
