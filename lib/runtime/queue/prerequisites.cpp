#include "queue/prerequisites.hpp"

#include "queue/queue.hpp"

#include <unordered_set>

namespace cpudev::queue {

Prerequisites::Prerequisites(Command &target) noexcept {
  try {
    collect(target);
  } catch (const std::bad_alloc &) { // NOLINT(bugprone-empty-catch): the wait must still go on
  }
}

Ref<Command> Prerequisites::pending(WeakRef<Command> weak) noexcept {
  Ref<Command> command = Ref<Command>::upgrade(weak);
  if (command && (command->completion.is_signalled() || command->is_lost_to_fork())) {
    return {};
  }
  return command;
}

void Prerequisites::collect(Command &target) {
  struct Visit {
    Ref<Command> command;
    const Edge *edge;
    /// The list's length when the visit began.
    std::size_t listed_before;
  };
  std::pmr::vector<Visit> path(&memory_);
  std::pmr::unordered_set<std::uint64_t> fan_outs(&memory_);
  path.push_back({Ref<Command>::share(target), &target.first_edge, 0});
  while (!path.empty()) {
    Visit &visit = path.back();
    if (visit.edge == nullptr) {
      entries_.push_back({weak_ref(*visit.command), entries_.size() > visit.listed_before});
      path.pop_back();
      continue;
    }
    const Edge &edge = *std::exchange(visit.edge, visit.edge->next_predecessor.get());
    Ref<Command> predecessor = pending(edge.predecessor);
    if (predecessor && (!predecessor->may_fan_out.load(std::memory_order_relaxed) ||
                        fan_outs.insert(handle_id(*predecessor)).second)) {
      const Edge *first_edge = &predecessor->first_edge;
      path.push_back({std::move(predecessor), first_edge, entries_.size()});
    }
  }
}

/// Closes the gap by moving the entries before it, of which there are at most `window`.
void Prerequisites::remove(std::size_t begin, std::size_t end) noexcept {
  if (begin == end) {
    return;
  }
  std::move_backward(entries_.data() + first_, entries_.data() + begin, entries_.data() + end);
  first_ += end - begin;
  if (end < entries_.size()) {
    entries_[end].follows_previous = false;
  }
}

} // namespace cpudev::queue
