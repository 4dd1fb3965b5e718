#include "scheduler/deque_tree.hpp"

#include "support/limits.hpp"

namespace cpudev::scheduler {
namespace {

template <class Node> std::unique_ptr<Node[]> make_nodes(std::uint32_t capacity) {
  return capacity > DequeTree::first ? std::make_unique<Node[]>(IndexSet::nodes_for(capacity))
                                     : nullptr;
}

} // namespace

DequeTree::DequeTree(Deque *deques, std::uint32_t capacity)
    : deques_(deques), levels_(IndexSet::levels_for(capacity)),
      with_units_(make_nodes<IndexSet::Node>(capacity)),
      unbegun_(make_nodes<IndexSet::Node>(capacity)), tallies_(make_nodes<Tally>(capacity)) {
  static_assert(limits::threads.most < 1U << Round::width_bits);
}

[[gnu::noinline]] void DequeTree::open(std::uint32_t units, std::uint32_t width,
                                       std::uint32_t widest,
                                       std::optional<std::uint32_t> leader_deque) noexcept {
  const Round next{(round().number() + 1) << Round::width_bits | width};
  units_.store(units, std::memory_order_relaxed);
  first_width_.store(width, std::memory_order_relaxed);
  widest_ = widest;
  leader_deque_ = leader_deque.value_or(0);
  if (leader_deque_ >= first) {
    deques_[leader_deque_].open(share_of(leader_deque_, Deque::Status::owned));
    unbegun(next).flip(leader_deque_);
  }
  round_.store(next.bits, std::memory_order_release);
}

void DequeTree::widen() noexcept {
  round_.store(round().number() << Round::width_bits | widest_, std::memory_order_release);
}

Deque::State DequeTree::share_of(std::uint32_t deque, Deque::Status status) const noexcept {
  const std::uint32_t width = first_width_.load(std::memory_order_relaxed);
  const std::uint32_t units = deque < width ? units_.load(std::memory_order_relaxed) : 0;
  return {status, Deque::share_begin(units, deque, width),
          Deque::share_begin(units, deque + 1, width)};
}

Deque::State DequeTree::look_at(std::uint32_t deque, Round now) noexcept {
  Deque::State seen = deques_[deque].load();
  if (seen.was_closed_before(now.number())) {
    const Deque::State share = share_of(deque, Deque::Status::unowned);
    return deques_[deque].replace(seen, share) ? share : seen;
  }
  return seen;
}

[[gnu::noinline]] std::optional<std::uint32_t>
DequeTree::acquire(std::uint32_t preferred) noexcept {
  const Round now = round();
  std::optional<std::uint32_t> acquired;
  const auto try_one = [&](std::uint32_t deque) {
    if (deques_[deque].acquire(look_at(deque, now))) {
      acquired = deque;
    }
    return acquired.has_value();
  };
  if (preferred < first || preferred >= now.width() || !try_one(preferred)) {
    unbegun(now).find(first, now.width(), preferred, try_one);
  }
  return acquired;
}

[[gnu::noinline]] void DequeTree::begin(std::uint32_t deque) noexcept {
  deques_[deque].clear_times();
  unbegun(round()).flip(deque);
}

std::uint32_t DequeTree::top_level(std::uint32_t deque) const noexcept {
  const std::uint32_t added = std::max(first_width_.load(std::memory_order_relaxed), first);
  const std::uint32_t lowest = deque < added ? first : added;
  const std::uint32_t end = deque < added ? added : widest_;
  std::uint32_t level = 0;
  for (;; ++level) {
    const std::uint32_t size = IndexSet::span(level + 1), start = deque - deque % size;
    if (start < lowest || start + size > end || leader_deque_ - start < size) {
      return level;
    }
  }
}

DequeTree::Tally &DequeTree::tally(std::uint32_t level, std::uint32_t deque) const noexcept {
  return tallies_[IndexSet::position(levels_, level, deque)];
}

Deque &DequeTree::whole(std::uint32_t level, std::uint32_t deque) const noexcept {
  return level == 0 ? deques_[deque] : tally(level, deque).whole;
}

[[gnu::noinline]] bool DequeTree::close(std::uint32_t deque, std::uint32_t longest_chunk) noexcept {
  const Deque::State closed = Deque::closed_in(round().number());
  const std::uint32_t top = top_level(deque);
  bool is_awaited = deques_[deque].close(closed);
  for (std::uint32_t level = 1; level <= top; ++level) {
    Tally &block = tally(level, deque);
    if ((block.closed_parts.fetch_add(1, std::memory_order_acq_rel) + 1) % IndexSet::fan_out != 0) {
      break;
    }
    std::uint64_t busy_ns = 0;
    SlowChunks slow;
    const std::uint32_t size = IndexSet::span(level), start = deque - deque % size;
    for (std::uint32_t part = start; part < start + size; part += IndexSet::span(level - 1)) {
      busy_ns += whole(level - 1, part).busy_ns;
      slow.merge(whole(level - 1, part).slow, longest_chunk);
    }
    block.whole.busy_ns = busy_ns;
    block.whole.slow = slow;
    is_awaited |= level == top && block.whole.close(closed);
  }
  return is_awaited;
}

[[gnu::noinline]] DequeTree::Block DequeTree::block_of(std::uint32_t deque) noexcept {
  const std::uint32_t level = top_level(deque), size = IndexSet::span(level);
  Deque &block = whole(level, deque);
  if (level == 0) {
    look_at(deque, round());
  } else if (Deque::State seen = block.load(); seen.was_closed_before(round().number())) {
    block.replace(seen, {Deque::Status::owned, 0, 0});
  }
  return {block, deque - deque % size + size};
}

} // namespace cpudev::scheduler
