#pragma once

#include "scheduler/lane.hpp"
#include "scheduler/range.hpp"

#include <optional>

namespace cpudev::scheduler {

/// How a range is to be shared.
struct Plan {
  /// Items before this one are done.
  std::uint64_t begin = 0;
  /// The time that the rest should take one thread, or History::unknown.
  std::uint64_t expected_ns = 0;
  /// The threads that this time is worth.
  std::uint32_t width = 1;
  /// The most threads, should the range prove long after all.
  std::uint32_t widest = 1;
};

/// Brings threads to a job.
class Recruiter {
public:
  virtual void fill(std::uint32_t lanes) const noexcept = 0;

protected:
  ~Recruiter() = default;
};

/// A range being run by several threads. Its leader splits it evenly over lanes, so a core meets
/// the same data each launch; whoever runs out then steals.
///
/// A Job is reused for launch after launch and never freed. So any thread may try to occupy a lane
/// at any time, but may read the rest only while it has one: that keeps the leader from returning.
class alignas(tuning::line_size) Job {
public:
  /// `lanes` is the first of as many as any plan is wide.
  explicit Job(Lane *lanes) noexcept : lanes_(lanes) {}

  /// For the leader: lets other threads in. It takes the lane for its seat, if it has one.
  /// The recruiter is asked when the job widens, so a plan that cannot needs none.
  void open(const Context &context, const Range &range, const Plan &plan,
            std::optional<std::uint32_t> seat, const Recruiter *recruiter = nullptr) noexcept;

  struct Result {
    Outcome outcome;
    std::uint64_t busy_ns = 0;
    bool was_helped = false;
  };

  /// For the leader: works until nothing is left, and waits for the other threads to leave.
  Result finish(Placement &placement) noexcept;

  /// For a forked child: hides every lane, so that no thread joins or waits for one.
  void abandon() noexcept { width_.store(0, std::memory_order_relaxed); }

  std::uint32_t width() const noexcept { return width_.load(std::memory_order_acquire); }

  /// Takes a vacant lane, by choice the one for this seat.
  std::optional<std::uint32_t> occupy(std::uint32_t seat) noexcept;

  // For an occupant:
  bool belongs_to(const Beacon &beacon) const noexcept { return beacon_ == &beacon; }
  std::uint32_t spin_ns() const noexcept { return spin_ns_; }
  /// Whether this thread may work here, once moved to the team's CPUs.
  bool admit(Placement &placement) const noexcept;
  /// Works until nothing is left, and closes the lane.
  void work_and_leave(std::uint32_t lane) noexcept;
  /// Leaves the lane and its work to another thread.
  void vacate(std::uint32_t lane) noexcept;

private:
  bool is_brief() const noexcept { return is_brief_.load(std::memory_order_relaxed); }
  bool stopped() const noexcept;
  void stop(Outcome failure) noexcept;
  void work(std::uint32_t lane, bool always_steal) noexcept;
  void treat_as_long(std::uint32_t pace) noexcept;
  bool steal_into(std::uint32_t lane) noexcept;
  void await(Lane &lane, Placement &placement) noexcept;
  void sleep_on(Lane &lane, Lane::State seen) noexcept;
  void step_in_if_deserted(Placement &placement) noexcept;
  void wake_leader() noexcept;

  // What a joining thread needs comes first, to arrive in one fetch.
  cpudev_range_fn fn_ = nullptr;
  void *user_ = nullptr;
  std::uint64_t begin_ = 0;
  std::uint64_t end_ = 0;
  std::uint64_t items_per_unit_ = 0;
  const std::uint32_t *cancelled_ = nullptr;
  /// The units expected to take tuning::chunk_time.
  std::atomic<std::uint32_t> first_pace_{0};
  /// In a job that may widen, a first chunk is small, which leaves work for those who come later.
  std::uint32_t largest_first_chunk_ = 0;
  std::uint32_t spin_ns_ = 0;
  std::atomic<bool> failed_{false};
  bool flush_to_zero_ = false;
  bool is_bound_ = false;
  /// Looking at other lanes would cost more than it could save.
  std::atomic<bool> is_brief_{false};

  // Seldom changed, so that it stays in every helper's cache.
  alignas(tuning::line_size) Lane *const lanes_;
  std::atomic<std::uint32_t> width_{0};

  alignas(tuning::line_size) const Team *team_ = nullptr;
  const Beacon *beacon_ = nullptr;
  const char *name_ = nullptr;
  const Recruiter *recruiter_ = nullptr;
  std::uint32_t widest_ = 0;
  std::atomic<bool> has_proved_long_{false};
  std::optional<std::uint32_t> leader_lane_;
  std::uint32_t epoch_ = 0;
  std::atomic<std::uint32_t> leader_wakes_{0};
  Outcome failure_;
};

} // namespace cpudev::scheduler
