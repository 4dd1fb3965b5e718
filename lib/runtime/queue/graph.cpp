#include "queue/graph.hpp"

#include "queue/queue.hpp"

#include <algorithm>

namespace cpudev::queue {
namespace {

/// Makes sure that the next push_back cannot throw.
template <class T> void make_room(std::vector<T> &list) {
  if (list.size() == list.capacity()) {
    list.reserve(2 * list.size() + 1);
  }
}

} // namespace

std::unique_lock<os::Mutex> Graph::lock_for_recording() {
  is_torn_by_fork_ |= !mutex_.lock();
  std::unique_lock held(mutex_, std::adopt_lock);
  if (is_finalized_.load(std::memory_order_relaxed)) {
    fail(CPUDEV_ERROR_INVALID_OPERATION, "the graph is finalized already");
  }
  if (is_torn_by_fork_) {
    fail(CPUDEV_ERROR_FORKED, "another thread was changing the graph when this process was forked");
  }
  return held;
}

void Graph::finalize() {
  const auto held = lock_for_recording();
  std::vector<std::uint32_t> successor_counts(nodes_.size());
  for (const Node &node : nodes_) {
    for (const std::uint32_t predecessor : node.predecessors) {
      ++successor_counts[predecessor];
    }
  }

  std::vector<Segment> segments;
  std::vector<std::uint32_t> segment_of;
  std::vector<std::size_t> lengths;
  for (const Node &node : nodes_) {
    const bool extends = node.predecessors.size() == 1 &&
                         successor_counts[node.predecessors[0]] == 1 &&
                         nodes_[node.predecessors[0]].team == node.team;
    if (extends) {
      segment_of.push_back(segment_of[node.predecessors[0]]);
      ++lengths[segment_of.back()];
      continue;
    }
    segment_of.push_back(static_cast<std::uint32_t>(segments.size()));
    lengths.push_back(1);
    segments.emplace_back(*node.team);
    for (const std::uint32_t predecessor : node.predecessors) {
      segments.back().predecessors.push_back(segment_of[predecessor]);
      ++segments[segment_of[predecessor]].successor_count;
    }
  }
  for (std::size_t i = 0; i < segments.size(); ++i) {
    segments[i].reserve(lengths[i]);
  }
  parts_.resize(segments.size());

  // Nothing throws from here on, so a failure above leaves the recording whole.
  for (std::size_t i = 0; i < nodes_.size(); ++i) {
    segments[segment_of[i]].append(std::move(nodes_[i].work));
  }
  segments_ = std::move(segments);
  unreplayed_count_.store(static_cast<std::uint32_t>(nodes_.size()), std::memory_order_relaxed);
  std::vector<Node>().swap(nodes_);
  is_finalized_.store(true, std::memory_order_release);
}

std::span<const Segment> Graph::segments() const {
  if (!is_finalized_.load(std::memory_order_acquire)) {
    fail(CPUDEV_ERROR_INVALID_OPERATION,
         "the graph is not finalized; call cpudev_graph_finalize first");
  }
  return segments_;
}

std::uint32_t Graph::take_replay_weight() noexcept {
  const auto parts = static_cast<std::uint32_t>(segments_.size() > 1 ? segments_.size() : 0);
  return unreplayed_count_.load(std::memory_order_relaxed) != 0
             ? parts + unreplayed_count_.exchange(0, std::memory_order_relaxed)
             : parts;
}

Recorder::Recorder(Ref<Graph> graph, const scheduler::Team &team) : graph_(std::move(graph)) {
  const auto held = graph_->lock_for_recording();
  team_ = &graph_->teams_.emplace_front(team);
}

std::uint32_t Recorder::record(Work &work, std::span<const cpudev_event> wait_list,
                               Ordering ordering) {
  std::vector<std::uint32_t> predecessors;
  for (const cpudev_event event : wait_list) {
    const Ref<Command> command = resolve<Command>(event.id);
    if (command->graph != graph()) {
      fail(CPUDEV_ERROR_INVALID_OPERATION,
           "a recorded command can wait only for commands recorded into the same graph");
    }
    predecessors.push_back(command->node);
  }

  const auto held = graph_->lock_for_recording();
  auto &nodes = graph_->nodes_;
  limits::graph_commands.check(nodes.size() + 1);
  if (last_barrier_) {
    predecessors.push_back(*last_barrier_);
  }
  if (ordering.follows_all) {
    predecessors.insert(predecessors.end(), leaves_.begin(), leaves_.end());
  }
  std::ranges::sort(predecessors);
  predecessors.erase(std::unique(predecessors.begin(), predecessors.end()), predecessors.end());
  make_room(nodes);
  make_room(leaves_);

  const auto node = static_cast<std::uint32_t>(nodes.size());
  nodes.push_back({team_, std::move(predecessors), std::move(work)});
  if (ordering.follows_all) {
    leaves_.clear();
  }
  leaves_.push_back(node);
  if (ordering.precedes_all) {
    last_barrier_ = node;
  }
  return node;
}

Instance::PartsLock::PartsLock(Graph &owner) noexcept : graph(owner) { graph.mutex_.lock(); }

Instance::PartsLock::~PartsLock() {
  // Last first: each part pins earlier ones, and would otherwise free a whole chain recursively.
  std::fill(graph.parts_.rbegin(), graph.parts_.rend(), Ref<Command>());
  graph.mutex_.unlock();
}

Instance::Instance(Graph &graph) : lock_(std::in_place, graph) {
  first_->replay = last_.get();
  first_->may_fan_out.store(true, std::memory_order_relaxed);
  for (std::size_t i = 0; const Segment &segment : graph.segments_) {
    Ref<Command> &part = graph.parts_[i++];
    part = Ref<Command>::make([&] { return Work(std::in_place_type<Replay>, graph, segment); });
    part->replay = last_.get();
    part->spin_ns = segment.team().spin_ns;
    part->may_fan_out.store(segment.successor_count > 1, std::memory_order_relaxed);
    if (segment.predecessors.empty()) {
      part->follow(Ref<Command>(first_), Link::replay);
    }
    for (const std::uint32_t predecessor : segment.predecessors) {
      part->follow(Ref<Command>(graph.parts_[predecessor]), Link::replay);
    }
    if (segment.successor_count == 0) {
      last_->follow(Ref<Command>(part), Link::replay);
    }
  }
}

void Instance::start() noexcept {
  // Every command follows `first_`, so no user code runs until the graph is unlocked.
  for (Ref<Command> &part : lock_->graph.parts_) { // NOLINT(bugprone-unchecked-optional-access)
    queue::start(std::move(part));
  }
  queue::start(std::move(last_));
  lock_.reset();
  queue::start(std::move(first_));
}

} // namespace cpudev::queue
