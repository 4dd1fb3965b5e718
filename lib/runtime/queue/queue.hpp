#pragma once

#include "os/cache_line.hpp"
#include "os/clock.hpp"
#include "os/mutex.hpp"
#include "queue/graph.hpp"

#include <cpudev/queue.h>

#include <mutex>
#include <span>

namespace cpudev::queue {

/// What every submitting call has in common.
struct Submission {
  std::span<const cpudev_event> wait_list;
  /// Receives the command's event, unless null.
  cpudev_event *event = nullptr;
  Ordering ordering{};
};

/// The alignments keep what submitters write apart from what running commands read.
class alignas(64) Queue {
public:
  static constexpr Kind kind = Kind::queue;

  Queue(const scheduler::Team &device_team, const cpudev_queue_options &options);

  const scheduler::Team &team() const noexcept { return team_; }
  bool is_out_of_order() const noexcept { return is_out_of_order_; }
  std::uint32_t trace_number() const noexcept { return trace_number_; }

  /// Runs, or records, the Work that `make_work` returns. Its argument tells which.
  template <class MakeWork>
  static void submit(Ref<Queue> queue, const Submission &submission, MakeWork &&make_work) {
    if (queue->recorder_) [[unlikely]] {
      queue->record(submission, make_work(true));
      return;
    }
    const std::uint64_t queued = queue->begin_submission();
    Ref<Command> command = Ref<Command>::make([&] { return make_work(false); });
    if (const auto *next = Pool<Command>::peek()) {
      os::prefetch_to_write(next);
    }

    admit(std::move(queue), submission, queued, *command, *command);
    launch(std::move(command), submission.event);
  }

  static void replay(Ref<Queue> queue, const Submission &submission, Graph &graph);

  /// Waits for everything submitted so far. Gives the first failure since the last call.
  Outcome finish();

  void note_failure(const Outcome &failure) noexcept;

  /// Call this for each command that has run, with its weight.
  void note_advance(std::uint32_t weight) noexcept {
    if (weight != 0) [[unlikely]] {
      replay_weight_.fetch_sub(weight, std::memory_order_relaxed);
    }
    if (!has_advanced_.load(std::memory_order_relaxed)) [[unlikely]] {
      has_advanced_.store(true, std::memory_order_relaxed);
    }
  }

private:
  /// The commands that later ones may have to follow.
  struct Order {
    /// The last barrier. In an in-order queue every command is one.
    Ref<Command> last_barrier;
    /// In an out-of-order queue, the commands that no later one is known to follow.
    std::vector<WeakRef<Command>> leaves;
    std::size_t prune_at = 0;
    Outcome first_failure;
    std::uint32_t epoch = os::process_epoch();
  };

  std::uint64_t clock() const noexcept { return is_profiled_ ? os::now_ns() : 0; }

  static constexpr std::uint32_t long_backlog = 32768;
  /// With more, a few replays of a large graph could not be submitted without waiting.
  static constexpr std::uint32_t heaviest_replay = long_backlog / 4;

  /// Each command in flight holds a reference.
  std::uint32_t backlog() const noexcept {
    return Ref<Queue>::count(*this) + replay_weight_.load(std::memory_order_relaxed);
  }

  /// Returns the time at which the command counts as queued.
  std::uint64_t begin_submission() noexcept {
    const std::uint64_t queued = clock();
    if (backlog() > long_backlog) [[unlikely]] {
      let_backlog_shrink();
    }
    return queued;
  }

  /// Orders a command, or a replay that runs from `first` to `last`, after its wait list and within
  /// the queue. If this returns, the command must be started.
  static void admit(Ref<Queue> queue, const Submission &submission, std::uint64_t queued,
                    Command &first, Command &last);
  /// Counts a replay that has been admitted as the commands that it keeps in memory.
  static void weigh(Command &replay, Graph &graph) noexcept;
  static void launch(Ref<Command> command, cpudev_event *event) noexcept;

  std::unique_lock<os::Mutex> lock() noexcept;
  void recover_from_fork(bool is_intact) noexcept;
  void place_out_of_order(Ordering ordering, Command &first, Command &last);
  void let_backlog_shrink() noexcept;
  void record(const Submission &submission, Work work);

  scheduler::Team team_;
  bool is_out_of_order_;
  bool is_profiled_;
  bool lets_calls_wait_;
  std::atomic<bool> has_advanced_{false};
  std::uint32_t trace_number_ = 0;
  std::unique_ptr<Recorder> recorder_;

  alignas(64) os::Mutex mutex_;
  Order order_;
  /// The backlog at which submitters are throttled. A stall raises it above `long_backlog`.
  std::atomic<std::uint32_t> allowed_backlog_{long_backlog};
  /// The sum of the weights of the replays in flight.
  std::atomic<std::uint32_t> replay_weight_{0};
};

} // namespace cpudev::queue
