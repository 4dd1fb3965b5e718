#pragma once

#include "scheduler/deque_tree.hpp"
#include "scheduler/range.hpp"

#include <optional>

namespace cpudev::scheduler {

/// How a range is to be shared.
struct Plan {
  /// Items before this one are done.
  std::uint64_t begin = 0;
  /// The time that the rest should take one thread, or History::unknown.
  std::uint64_t expected_ns = 0;
  /// The number of threads that this much work can use.
  std::uint32_t width = 1;
  /// The number of threads to widen to if the range runs longer than expected.
  std::uint32_t widest = 1;
  /// The most items in a chunk, unless the grain is more.
  std::uint64_t longest_chunk = UINT64_MAX;
};

/// Tells other threads that a job has deques for them.
class Announcer {
public:
  virtual void announce(std::uint32_t deques) const noexcept = 0;

protected:
  ~Announcer() = default;
};

/// A range being run by several threads. The thread that launches it is its leader, and splits it
/// evenly over deques, so that a core gets the same data in each launch. A thread whose deque is
/// empty steals from the others. The job visits its first few deques one by one, and leaves any
/// others to a DequeTree.
///
/// A Job is reused by later launches and never freed, so any thread may try to acquire a deque at
/// any time. It may read the job's other fields only while it owns one, since the leader does not
/// return until every deque is closed.
class alignas(tuning::line_size) Job {
public:
  /// `deques` is an array as long as the widest plan. `tree` may be null if that is one.
  Job(Deque *deques, DequeTree *tree) noexcept : deques_(deques), tree_(tree) {}

  /// For the leader: opens the deques to other threads. A leader that will work too passes its
  /// helper id, which selects its deque. `announcer` is called when the job widens, and may be null
  /// if the plan cannot widen.
  void open(const Context &context, const Range &range, const Plan &plan,
            std::optional<std::uint32_t> helper_id, const Announcer *announcer = nullptr) noexcept;

  struct Result {
    Outcome outcome;
    std::uint64_t busy_ns = 0;
    bool was_helped = false;
    SlowChunks::Demand demand = {};
  };

  /// For the leader: works until nothing is left, and waits for the other threads to leave.
  Result finish(Placement &placement) noexcept;

  /// For a forked child: hides every deque, so that no thread joins or waits for one.
  void abandon() noexcept { width_.store(0, std::memory_order_relaxed); }

  std::uint32_t width() const noexcept { return width_.load(std::memory_order_acquire); }

  /// Takes an unowned deque, preferring the one that this helper id selects.
  std::optional<std::uint32_t> acquire_deque(std::uint32_t helper_id) noexcept;

  // For the owner of a deque:
  bool belongs_to(const CompletionSignal &completion) const noexcept {
    return completion_ == &completion;
  }
  std::uint32_t spin_ns() const noexcept { return spin_ns_; }
  /// Moves the calling thread to the team's CPUs. False if it may not run there.
  bool admit(Placement &placement) const noexcept;
  /// Works until nothing is left, and closes the deque.
  void work_and_leave(std::uint32_t deque) noexcept;
  /// Leaves the deque and its work to another thread.
  void release_deque(std::uint32_t deque) noexcept;

private:
  enum class Theft : std::uint8_t { none, some, all };

  bool is_short() const noexcept { return is_short_.load(std::memory_order_relaxed); }
  /// The number of deques that are not in the tree.
  std::uint32_t flat_width() const noexcept { return std::min(width(), DequeTree::first); }
  bool stopped() const noexcept;
  void stop(Outcome failure) noexcept;
  void work(std::uint32_t deque, bool always_steal) noexcept;
  void treat_as_long(std::uint32_t chunk_units) noexcept;
  bool steal_into(std::uint32_t deque, std::uint32_t chunk_units) noexcept;
  bool steal_widely(std::uint32_t deque, std::uint32_t chunk_units) noexcept;
  Theft steal(Deque &victim, std::uint32_t thief, std::uint32_t few) noexcept;
  template <class Visit> void for_each_block(const Visit &visit) noexcept;
  SlowChunks::Demand demand(std::uint64_t busy_ns) noexcept;
  void await_tree(Placement &placement) noexcept;
  void close_unowned(Deque &deque, Deque::State seen) noexcept;
  void await(Deque &deque, Placement &placement) noexcept;
  void sleep_on(Deque &deque, Deque::State seen) noexcept;
  void run_if_no_helper_came(Placement &placement) noexcept;
  void wake_leader() noexcept;

  // The fields that a joining thread needs come first, so that they arrive in one fetch.
  cpudev_range_fn fn_ = nullptr;
  void *user_ = nullptr;
  std::uint64_t begin_ = 0;
  std::uint64_t end_ = 0;
  std::uint64_t items_per_unit_ = 0;
  const std::uint32_t *cancelled_ = nullptr;
  /// The units expected to take tuning::chunk_time.
  std::atomic<std::uint32_t> first_chunk_units_{0};
  /// A job that may widen keeps its first chunks small, to leave work for threads that join later.
  std::uint32_t largest_first_chunk_ = 0;
  std::uint32_t spin_ns_ = 0;
  std::atomic<bool> failed_{false};
  bool flush_to_zero_ = false;
  bool is_bound_ = false;
  /// The job is so short that searching other deques would cost helpers more than stealing saves.
  std::atomic<bool> is_short_{false};

  // Seldom changed, so that it stays in every helper's cache.
  alignas(tuning::line_size) Deque *const deques_;
  DequeTree *const tree_;
  std::atomic<std::uint32_t> width_{0};
  /// In units.
  std::uint32_t longest_chunk_ = Deque::most_units;

  alignas(tuning::line_size) const Team *team_ = nullptr;
  const CompletionSignal *completion_ = nullptr;
  const char *name_ = nullptr;
  const Announcer *announcer_ = nullptr;
  std::uint32_t widest_ = 0;
  std::atomic<bool> has_proved_long_{false};
  std::optional<std::uint32_t> leader_deque_;
  std::uint32_t epoch_ = 0;
  std::atomic<std::uint32_t> leader_wakes_{0};
  Outcome failure_;
};

} // namespace cpudev::scheduler
