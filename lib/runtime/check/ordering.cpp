#include "check/ordering.hpp"

#include "support/limits.hpp"

#include <algorithm>
#include <bit>

namespace cpudev::check {

static_assert(limits::group_size.most <= 1 << 14, "Access::index must hold a local linear id");

Ordering::Ordering(std::uint32_t items_per_group, std::uint32_t sub_group_size)
    : sub_group_bits_(std::countr_zero(sub_group_size)),
      sub_groups_((items_per_group >> sub_group_bits_) + 1), items_(items_per_group) {}

void Ordering::start_group() {
  if (is_exhausted()) {
    return;
  }
  group_starts_.push_back(group_start_ = tick());
  local_horizon_ = group_start_;
  newest_seen_ = last_barrier_ = 0;
  whole_ = {};
  std::ranges::fill(sub_groups_, Team{});
  std::ranges::fill(items_, Item{});
}

std::uint32_t Ordering::group_of(Access access) const noexcept {
  return static_cast<std::uint32_t>(std::ranges::upper_bound(group_starts_, access.time()) -
                                    group_starts_.begin() - 1);
}

[[gnu::noinline]] bool Ordering::precedes_through_atomics(Access earlier,
                                                          std::uint32_t index) const noexcept {
  const Item &item = items_[index];
  const Time acquired =
      std::max({item.acquired, sub_groups_[index >> sub_group_bits_].acquired, whole_.acquired});
  // An atomic write that was seen needs no release to precede the accesses of its own location.
  if (earlier.is_atomic() && earlier.time() < std::max(item.seen, acquired)) {
    return true;
  }
  if (earlier.time() >= acquired) {
    return false;
  }
  const auto found = published_.find(group_of(earlier));
  if (found == published_.end()) {
    return false;
  }
  const Published &by = found->second;
  return earlier.time() < std::max({by.whole, by.sub_groups[earlier.index() >> sub_group_bits_],
                                    by.items[earlier.index()]});
}

[[gnu::noinline]] void Ordering::write_atomically(std::uint32_t index, bool releases) {
  const Time after = tick();
  Time &own = items_[index].released;
  own = releases ? after : own;
  if (!has_anything_to_publish(index)) {
    return;
  }
  Published &published = published_[static_cast<std::uint32_t>(group_starts_.size() - 1)];
  published.sub_groups.resize(sub_groups_.size());
  published.items.resize(items_.size());
  published.whole = global_barrier();
  published.sub_groups[index >> sub_group_bits_] = sub_group_barrier_of(index);
  published.items[index] = own;
}

void Ordering::fence(std::uint32_t index) noexcept {
  Item &item = items_[index];
  item.released = tick();
  item.acquired = item.seen;
}

void Ordering::pass_barrier(Team &team, std::uint64_t fence_flags) noexcept {
  const Time after = tick();
  for (std::size_t kind = 0; kind < team.barrier.size(); ++kind) {
    if ((fence_flags >> kind & 1) != 0) {
      team.barrier[kind] = after;
    }
  }
}

void Ordering::group_barrier(std::uint64_t fence_flags) noexcept {
  pass_barrier(whole_, fence_flags);
  last_barrier_ = now_;
  local_horizon_ = std::max(group_start_, whole_.barrier[static_cast<std::size_t>(Space::local)]);
  whole_.acquired = newest_seen_;
}

void Ordering::sub_group_barrier(std::uint32_t index, std::uint64_t fence_flags) noexcept {
  const std::size_t number = index >> sub_group_bits_;
  Team &team = sub_groups_[number];
  pass_barrier(team, fence_flags);
  const std::size_t end = std::min((number + 1) << sub_group_bits_, items_.size());
  for (std::size_t each = number << sub_group_bits_; each < end; ++each) {
    team.acquired = std::max(team.acquired, items_[each].seen);
  }
}

} // namespace cpudev::check
