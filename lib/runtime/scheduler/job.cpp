#include "scheduler/job.hpp"

#include "os/clock.hpp"
#include "os/float_mode.hpp"
#include "os/fork.hpp"
#include "scheduler/call.hpp"
#include "scheduler/history.hpp"
#include "scheduler/trace.hpp"
#include "support/rounding.hpp"
#include "support/user_code.hpp"

namespace cpudev::scheduler {
namespace {

using Status = Deque::Status;

/// A job that may widen is cut into at least this many units for each thread that it may get.
constexpr std::uint64_t spare_units_per_thread = 4;

/// Chooses the items in a unit: few, to balance long items, or for short items enough to keep
/// vector loops aligned.
std::uint64_t choose_grain(std::uint64_t items, const Plan &plan) noexcept {
  constexpr std::uint64_t coarsest = 64;
  constexpr std::uint64_t units_per_deque = 1024;
  constexpr std::uint64_t negligible_ns = 100;
  const std::uint64_t fewest =
      plan.width < plan.widest ? plan.widest * spare_units_per_thread : plan.width;
  const std::uint64_t units =
      std::clamp(plan.expected_ns / negligible_ns, fewest, plan.widest * units_per_deque);
  const std::uint64_t grain =
      items >= units * coarsest ? coarsest : std::max<std::uint64_t>(items / units, 1);
  return std::bit_floor(std::min(grain, plan.longest_chunk));
}

/// The units that take tuning::chunk_time, if `units` took `ns`.
std::uint32_t units_per_chunk(std::uint64_t units, std::uint64_t ns) noexcept {
  return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(
      units * tuning::chunk_time / std::max<std::uint64_t>(ns, 1), 1, Deque::most_units));
}

/// So few units that they are not worth halving.
std::uint32_t few_units(std::uint32_t chunk_units) noexcept {
  return chunk_units / (tuning::chunk_time / tuning::last_chunk_time);
}

/// How many of a deque's units to run next. Half stay behind for thieves, unless few are left.
std::uint32_t chunk_size(std::uint32_t left, std::uint32_t chunk_units) noexcept {
  return left <= few_units(chunk_units) ? left : std::min(chunk_units, (left + 1) / 2);
}

} // namespace

void Job::open(const Context &context, const Range &range, const Plan &plan,
               std::optional<std::uint32_t> helper_id, const Announcer *announcer) noexcept {
  const std::uint64_t items = range.count - plan.begin;
  std::uint64_t unit = range.grain != 0 ? range.grain : choose_grain(items, plan);
  std::uint64_t units = divide_up(items, unit);
  if (units > Deque::most_units) {
    unit *= divide_up(units, Deque::most_units);
    units = divide_up(items, unit);
  }
  const auto deques = static_cast<std::uint32_t>(std::min<std::uint64_t>(plan.width, units));
  const auto widest = static_cast<std::uint32_t>(std::min<std::uint64_t>(plan.widest, units));

  fn_ = range.fn;
  user_ = range.user;
  begin_ = plan.begin;
  end_ = range.count;
  items_per_unit_ = unit;
  cancelled_ = context.cancelled;
  first_chunk_units_.store(units_per_chunk(units, plan.expected_ns), std::memory_order_relaxed);
  largest_first_chunk_ = static_cast<std::uint32_t>(
      deques < widest ? divide_up(units, widest * spare_units_per_thread) : Deque::most_units);
  spin_ns_ = context.team.spin_ns;
  failed_.store(false, std::memory_order_relaxed);
  flush_to_zero_ = range.flush_to_zero;
  is_bound_ = static_cast<bool>(context.team.cpus);
  is_short_.store(helper_id && plan.expected_ns < deques * tuning::last_chunk_time,
                  std::memory_order_relaxed);
  if (width() != deques) {
    width_.store(deques, std::memory_order_relaxed);
  }
  const auto longest_chunk = static_cast<std::uint32_t>(
      plan.longest_chunk >= items
          ? Deque::most_units
          : std::clamp<std::uint64_t>(plan.longest_chunk / unit, 1, Deque::most_units));
  if (longest_chunk_ != longest_chunk) {
    longest_chunk_ = longest_chunk;
  }
  team_ = &context.team;
  completion_ = context.completion;
  name_ = range.name;
  announcer_ = announcer;
  widest_ = widest;
  has_proved_long_.store(false, std::memory_order_relaxed);
  leader_deque_ = helper_id ? std::optional(*helper_id % deques) : std::nullopt;
  epoch_ = os::process_epoch();

  tsan::release(&fn_);
  if (deques > DequeTree::first) {
    tree_->open(static_cast<std::uint32_t>(units), deques, widest, leader_deque_);
  }
  std::uint32_t begin = 0;
  for (std::uint32_t deque = 0; deque < std::min(deques, DequeTree::first); ++deque) {
    const std::uint32_t end = Deque::share_begin(units, deque + 1, deques);
    deques_[deque].open({deque == leader_deque_ ? Status::owned : Status::unowned, begin, end});
    begin = end;
  }
}

std::optional<std::uint32_t> Job::acquire_deque(std::uint32_t helper_id) noexcept {
  __builtin_prefetch(&fn_);
  const std::uint32_t deques = width(), flat = std::min(deques, DequeTree::first);
  std::optional<std::uint32_t> deque;
  // Starting with a write fetches the line once, where a read and a write would fetch it twice.
  if (helper_id < flat && deques_[helper_id].acquire({Status::unowned, 0, 0})) {
    deque = helper_id;
  } else if (deques > flat) {
    deque = tree_->acquire(helper_id % deques);
  }
  for (std::uint32_t i = 0; !deque && i < flat; ++i) {
    if (const std::uint32_t other = (helper_id + i) % flat;
        deques_[other].acquire(deques_[other].load())) {
      deque = other;
    }
  }
  if (deque) {
    tsan::acquire(&fn_);
  }
  return deque;
}

bool Job::admit(Placement &placement) const noexcept {
  // Most jobs are unbound, and the leader's team is one more cache miss away.
  return is_bound_ ? placement.try_enter(*team_) : placement.try_enter(Team{});
}

bool Job::stopped() const noexcept {
  return failed_.load(std::memory_order_relaxed) || is_set(cancelled_);
}

void Job::stop(Outcome failure) noexcept {
  if (!failed_.exchange(true)) {
    failure_ = std::move(failure);
  }
}

void Job::work(std::uint32_t deque, bool always_steal) noexcept {
  const os::FloatModeScope float_mode(flush_to_zero_);
  const UserCallScope user_call(deque);
  Deque &own = deques_[deque];
  const std::uint32_t usual_units = first_chunk_units_.load(std::memory_order_relaxed);
  std::uint32_t chunk_units = std::min(usual_units, longest_chunk_);
  std::uint32_t largest_chunk = largest_first_chunk_;
  bool may_prove_long = is_short() || largest_chunk != Deque::most_units;
  const std::uint64_t started = os::rough_ns();
  std::uint64_t now = started;
  std::uint64_t shortest_ns = UINT64_MAX;
  // A thief often runs its units as one chunk, and then its flip for them cancels the next.
  bool owes_flip = false;
  while (!stopped()) {
    Deque::State seen = own.load();
    if (seen.units() == 0) {
      if (deque >= DequeTree::first && owes_flip) {
        tree_->flip_has_units(deque);
      }
      const bool worth_looking = always_steal || now - started > 2 * tuning::last_chunk_time;
      if (worth_looking && steal_into(deque, chunk_units)) {
        owes_flip = true;
        // The search is no part of the next chunk's time.
        now = os::rough_ns();
        continue;
      }
      break;
    }
    const std::uint32_t units = std::min(chunk_size(seen.units(), chunk_units), largest_chunk);
    if (!own.replace(seen, {seen.status, seen.begin + units, seen.end})) {
      continue;
    }
    if (deque >= DequeTree::first && std::exchange(owes_flip, false) != (units == seen.units())) {
      tree_->flip_has_units(deque);
    }
    const std::uint64_t first = begin_ + seen.begin * items_per_unit_;
    std::uint64_t items = 0;
    if (__builtin_mul_overflow(units, items_per_unit_, &items) || items > end_ - first) {
      items = end_ - first;
    }
    if (Outcome failure; !call(fn_, user_, name_, first, first + items, failure)) {
      stop(std::move(failure));
    }
    if (trace::is_on) [[unlikely]] {
      trace::add_work(trace::Type::chunk, name_, now, first, first + items);
    }
    const std::uint64_t before = std::exchange(now, os::rough_ns());
    shortest_ns = std::min(shortest_ns, now - before);
    if (SlowChunks::is_slow(units, now - before, usual_units, shortest_ns)) [[unlikely]] {
      own.slow.add(seen.begin, units, now - before, longest_chunk_);
    }
    // One fast chunk may be an outlier, so the chunk size grows at most eightfold each time.
    const std::uint64_t ceiling = std::max<std::uint64_t>(chunk_units, std::uint64_t{units} * 8);
    chunk_units = static_cast<std::uint32_t>(std::min<std::uint64_t>(
        std::min(units_per_chunk(units, now - before), longest_chunk_), ceiling));
    largest_chunk = Deque::most_units;
    if (may_prove_long && now - started > tuning::worth_waking) [[unlikely]] {
      may_prove_long = false;
      treat_as_long(chunk_units);
    }
  }
  own.busy_ns += now - started;
}

/// Widens a job that was expected to be short. The caller owns a deque, so the leader is still
/// waiting, and will see the new deques.
void Job::treat_as_long(std::uint32_t chunk_units) noexcept {
  if (has_proved_long_.exchange(true, std::memory_order_relaxed)) {
    return;
  }
  is_short_.store(false, std::memory_order_relaxed);
  first_chunk_units_.store(chunk_units, std::memory_order_relaxed);
  if (width() == widest_ || stopped()) {
    return;
  }
  if (widest_ > DequeTree::first) {
    if (width() <= DequeTree::first) {
      tree_->open(0, width(), widest_, leader_deque_);
    }
    tree_->widen();
  }
  for (std::uint32_t deque = width(); deque < std::min(widest_, DequeTree::first); ++deque) {
    deques_[deque].open({Status::unowned, 0, 0});
  }
  width_.store(widest_, std::memory_order_release);
  announcer_->announce(widest_);
}

bool Job::steal_into(std::uint32_t deque, std::uint32_t chunk_units) noexcept {
  const std::uint32_t deques = width();
  if (deques > DequeTree::first) {
    return steal_widely(deque, chunk_units);
  }
  for (std::uint32_t i = 1; i < deques; ++i) {
    if (steal(deques_[(deque + i) % deques], deque, 0) != Theft::none) {
      return true;
    }
  }
  return false;
}

[[gnu::noinline]] bool Job::steal_widely(std::uint32_t deque, std::uint32_t chunk_units) noexcept {
  const auto steal_from = [&](std::uint32_t victim) {
    // Many thieves would halve the last units of every deque down to single ones.
    const Theft theft = steal(deques_[victim], deque, few_units(chunk_units));
    if (theft == Theft::all && victim >= DequeTree::first) {
      tree_->flip_has_units(victim);
    }
    return theft != Theft::none;
  };
  bool has_stolen = tree_->find_victim(deque, steal_from);
  for (std::uint32_t i = 1; !has_stolen && i <= DequeTree::first; ++i) {
    has_stolen = steal_from((deque + i) % DequeTree::first);
  }
  return has_stolen;
}

/// Takes half of the victim's units, or all if it has at most `few`.
inline Job::Theft Job::steal(Deque &victim, std::uint32_t thief, std::uint32_t few) noexcept {
  for (Deque::State seen = victim.load(); seen.units() != 0;) {
    const bool takes_all = seen.units() <= few || (is_short() && seen.status == Status::unowned);
    const std::uint32_t cut = seen.begin + (takes_all ? 0 : seen.units() / 2);
    if (victim.replace(seen, {seen.status, seen.begin, cut})) {
      Deque::State own = deques_[thief].load();
      while (!deques_[thief].replace(own, {own.status, cut, seen.end})) {
      }
      return cut == seen.begin ? Theft::all : Theft::some;
    }
  }
  return Theft::none;
}

void Job::work_and_leave(std::uint32_t deque) noexcept {
  const bool is_in_tree = deque >= DequeTree::first;
  if (is_in_tree) {
    tree_->begin(deque);
  }
  work(deque, !is_short());
  tsan::release(&failure_);
  if (is_in_tree ? tree_->close(deque, longest_chunk_) : deques_[deque].close()) {
    wake_leader();
  }
}

void Job::release_deque(std::uint32_t deque) noexcept {
  tsan::release(&failure_);
  Deque::State seen = deques_[deque].load();
  while (!deques_[deque].replace(seen, {Status::unowned, seen.begin, seen.end})) {
  }
  if (seen.status == Status::owned_and_awaited) {
    wake_leader();
  }
}

void Job::wake_leader() noexcept {
  leader_wakes_.fetch_add(1);
  os::wake_all(leader_wakes_);
}

/// Visits the deques that are not in the tree, and the tree's blocks.
template <class Visit> void Job::for_each_block(const Visit &visit) noexcept {
  std::for_each(deques_, deques_ + flat_width(), visit);
  for (std::uint32_t deque = DequeTree::first; deque < width();) {
    const DequeTree::Block block = tree_->block_of(deque);
    visit(block.whole);
    deque = block.end;
  }
}

Job::Result Job::finish(Placement &placement) noexcept {
  if (leader_deque_) {
    work(*leader_deque_, true);
  }
  Result result;
  // The job can widen until its last deque is closed.
  for (std::uint32_t deque = 0; deque < flat_width(); ++deque) {
    if (deque != leader_deque_) {
      await(deques_[deque], placement);
    }
  }
  if (width() > DequeTree::first) {
    await_tree(placement);
  }
  if (epoch_ != os::process_epoch()) [[unlikely]] {
    return {forked_failure()};
  }
  const Deque *own = leader_deque_ ? &deques_[*leader_deque_] : nullptr;
  if (leader_deque_ && *leader_deque_ >= DequeTree::first) {
    tree_->close(*leader_deque_, longest_chunk_);
  } else if (leader_deque_) {
    deques_[*leader_deque_].store({Status::closed, 0, 0});
  }
  tsan::acquire(&failure_);
  for_each_block([&](const Deque &block) {
    result.busy_ns += block.busy_ns;
    result.was_helped |= &block != own && block.busy_ns != 0;
  });
  if (result.busy_ns >= tuning::least_skew) {
    result.demand = demand(result.busy_ns);
  }
  result.outcome = std::exchange(failure_, {});
  return result;
}

SlowChunks::Demand Job::demand(std::uint64_t busy_ns) noexcept {
  SlowChunks slow;
  for_each_block([&](const Deque &block) { slow.merge(block.slow, longest_chunk_); });
  return slow.demand(divide_up(end_ - begin_, items_per_unit_), busy_ns, widest_);
}

[[gnu::noinline]] void Job::await_tree(Placement &placement) noexcept {
  for (std::uint32_t deque = DequeTree::first; deque < width();) {
    const DequeTree::Block block = tree_->block_of(deque);
    // No other thread will close a deque that none has begun.
    const bool is_abandoned = tree_->find_unbegun(deque, block.end, [&](std::uint32_t unbegun) {
      await(deques_[unbegun], placement);
      return width() == 0;
    });
    if (!is_abandoned && deque != leader_deque_) {
      await(block.whole, placement);
    }
    deque = block.end;
  }
}

/// Returns once the deque is closed, or its owner has been lost to a fork.
void Job::await(Deque &deque, Placement &placement) noexcept {
  std::uint64_t waiting_since = 0;
  for (Deque::State seen = deque.load(); seen.status != Status::closed; seen = deque.load()) {
    const bool has_work = seen.units() != 0 && !stopped();
    if (has_work && leader_deque_) {
      work(*leader_deque_, true);
    } else if (!has_work && seen.status == Status::unowned) {
      close_unowned(deque, seen);
    } else if (const std::uint64_t now = os::rough_ns(); waiting_since == 0) {
      waiting_since = now;
    } else if (now - waiting_since < spin_ns_) {
      os::relax();
    } else if (epoch_ != os::process_epoch()) {
      return;
    } else if (seen.status != Status::unowned) {
      sleep_on(deque, seen);
    } else if (now - waiting_since < tuning::helper_timeout) {
      os::sleep_for((now - waiting_since) / 4);
    } else {
      run_if_no_helper_came(placement);
      waiting_since = 0;
    }
  }
}

void Job::close_unowned(Deque &deque, Deque::State seen) noexcept {
  const auto index = static_cast<std::uint32_t>(&deque - deques_);
  if (index < DequeTree::first) {
    deque.replace(seen, {Status::closed, 0, 0});
  } else if (deque.replace(seen, {Status::owned, 0, 0})) {
    tree_->begin(index);
    tree_->close(index, longest_chunk_);
  }
}

void Job::sleep_on(Deque &deque, Deque::State seen) noexcept {
  const std::uint32_t wakes = leader_wakes_.load();
  if (deque.replace(seen, {Status::owned_and_awaited, seen.begin, seen.end})) {
    os::sleep_while(leader_wakes_, wakes);
  }
}

/// A leader outside the team's CPUs calls this when it has waited too long for a helper.
void Job::run_if_no_helper_came(Placement &placement) noexcept {
  const auto is_owned = [](const Deque &deque) { return deque.load().status >= Status::owned; };
  if (std::any_of(deques_, deques_ + width(), is_owned)) {
    return;
  }
  if (Outcome moved = placement.enter(*team_); moved.failed()) {
    stop(std::move(moved));
  } else if (const auto deque = acquire_deque(0)) {
    work_and_leave(*deque);
  }
}

} // namespace cpudev::scheduler
