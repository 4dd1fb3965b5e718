#pragma once

#include "os/mutex.hpp"
#include "queue/command.hpp"
#include "queue/segment.hpp"

#include <forward_list>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

namespace cpudev::queue {

/// How a command relates to the others of its queue.
struct Ordering {
  bool follows_all = false;
  bool precedes_all = false;
};

/// Recorded commands. Once finalized it never changes, so replays may overlap.
class Graph {
public:
  static constexpr Kind kind = Kind::graph;

  void finalize();

  /// In an order in which they can run. Throws unless finalized.
  std::span<const Segment> segments() const;

  /// Returns how many commands a new replay keeps in memory, besides its event. The graph's own
  /// count for the first replay, since a program may make a graph for each.
  std::uint32_t take_replay_weight() noexcept;

private:
  friend class Instance;
  friend class Recorder;

  struct Node {
    const scheduler::Team *team;
    std::vector<std::uint32_t> predecessors;
    Work work;
  };

  /// Throws unless the graph still takes commands.
  std::unique_lock<os::Mutex> lock_for_recording();

  os::Mutex mutex_;
  std::atomic<bool> is_finalized_{false};
  bool is_torn_by_fork_ = false;
  std::forward_list<scheduler::Team> teams_;
  std::vector<Node> nodes_;
  std::vector<Segment> segments_;
  /// The number of commands, from finalizing until the first replay.
  std::atomic<std::uint32_t> unreplayed_count_{0};
  /// Storage for the commands of the replay being built. The mutex guards it.
  std::vector<Ref<Command>> parts_;
};

/// Records one queue's commands into a graph.
class Recorder {
public:
  Recorder(Ref<Graph> graph, const scheduler::Team &team);

  WeakRef<Graph> graph() const noexcept { return weak_ref(*graph_); }

  /// Moves from `work`, unless it throws. Returns the command's number in the graph.
  std::uint32_t record(Work &work, std::span<const cpudev_event> wait_list, Ordering ordering);

private:
  Ref<Graph> graph_;
  const scheduler::Team *team_;
  // These mean what they do in Queue::Order. The graph's mutex guards them.
  std::optional<std::uint32_t> last_barrier_;
  std::vector<std::uint32_t> leaves_;
};

/// The commands of one replay: one for each segment, between a first and a last that do nothing.
/// All come from the pool, so a steady stream of replays allocates nothing.
class Instance {
public:
  explicit Instance(Graph &graph);

  Command &first() const noexcept { return *first_; }
  const Ref<Command> &last() const noexcept { return last_; }

  /// Puts all the commands in flight.
  void start() noexcept;

private:
  /// Holds the graph's mutex, and empties `parts_` before it unlocks.
  struct PartsLock {
    explicit PartsLock(Graph &owner) noexcept;
    PartsLock(const PartsLock &) = delete;
    PartsLock &operator=(const PartsLock &) = delete;
    ~PartsLock();

    Graph &graph;
  };

  std::optional<PartsLock> lock_;
  Ref<Command> first_ = Ref<Command>::make();
  Ref<Command> last_ = Ref<Command>::make();
};

} // namespace cpudev::queue
