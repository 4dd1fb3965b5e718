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

using Status = Lane::Status;

/// A job that may widen is cut into at least this many units for each thread that it may get.
constexpr std::uint64_t spare_units_per_thread = 4;

/// Fine enough to balance long items; for short ones, coarse enough to keep vector loops aligned.
std::uint64_t choose_grain(std::uint64_t items, const Plan &plan) noexcept {
  constexpr std::uint64_t coarsest = 64;
  constexpr std::uint64_t units_per_lane = 1024;
  constexpr std::uint64_t negligible_ns = 100;
  const std::uint64_t fewest =
      plan.width < plan.widest ? plan.widest * spare_units_per_thread : plan.width;
  const std::uint64_t units =
      std::clamp(plan.expected_ns / negligible_ns, fewest, plan.widest * units_per_lane);
  return items >= units * coarsest ? coarsest
                                   : std::bit_floor(std::max<std::uint64_t>(items / units, 1));
}

/// The units that take tuning::chunk_time, if `units` took `ns`.
std::uint32_t pace_of(std::uint64_t units, std::uint64_t ns) noexcept {
  return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(
      units * tuning::chunk_time / std::max<std::uint64_t>(ns, 1), 1, Lane::most_units));
}

/// How many of a lane's units to run next. Half always stays for thieves, until it is too short.
std::uint32_t chunk_size(std::uint32_t left, std::uint32_t pace) noexcept {
  if (left <= pace / (tuning::chunk_time / tuning::last_chunk_time)) {
    return left;
  }
  return std::min(pace, (left + 1) / 2);
}

} // namespace

void Job::open(const Context &context, const Range &range, const Plan &plan,
               std::optional<std::uint32_t> seat, const Recruiter *recruiter) noexcept {
  const std::uint64_t items = range.count - plan.begin;
  std::uint64_t unit = range.grain != 0 ? range.grain : choose_grain(items, plan);
  std::uint64_t units = divide_up(items, unit);
  if (units > Lane::most_units) {
    unit *= divide_up(units, Lane::most_units);
    units = divide_up(items, unit);
  }
  const auto lanes = static_cast<std::uint32_t>(std::min<std::uint64_t>(plan.width, units));
  const auto widest = static_cast<std::uint32_t>(std::min<std::uint64_t>(plan.widest, units));

  fn_ = range.fn;
  user_ = range.user;
  begin_ = plan.begin;
  end_ = range.count;
  items_per_unit_ = unit;
  cancelled_ = context.cancelled;
  first_pace_.store(pace_of(units, plan.expected_ns), std::memory_order_relaxed);
  largest_first_chunk_ = static_cast<std::uint32_t>(
      lanes < widest ? divide_up(units, widest * spare_units_per_thread) : Lane::most_units);
  spin_ns_ = context.team.spin_ns;
  failed_.store(false, std::memory_order_relaxed);
  flush_to_zero_ = range.flush_to_zero;
  is_bound_ = static_cast<bool>(context.team.cpus);
  is_brief_.store(seat && plan.expected_ns < lanes * tuning::last_chunk_time,
                  std::memory_order_relaxed);
  if (width() != lanes) {
    width_.store(lanes, std::memory_order_relaxed);
  }
  team_ = &context.team;
  beacon_ = context.beacon;
  name_ = range.name;
  recruiter_ = recruiter;
  widest_ = widest;
  has_proved_long_.store(false, std::memory_order_relaxed);
  leader_lane_ = seat ? std::optional(*seat % lanes) : std::nullopt;
  epoch_ = os::process_epoch();

  tsan::release(&fn_);
  std::uint32_t begin = 0;
  for (std::uint32_t lane = 0; lane < lanes; ++lane) {
    const auto end = static_cast<std::uint32_t>(units * (lane + 1) / lanes);
    lanes_[lane].busy_ns = 0;
    lanes_[lane].store({lane == leader_lane_ ? Status::occupied : Status::vacant, begin, end});
    begin = end;
  }
}

std::optional<std::uint32_t> Job::occupy(std::uint32_t seat) noexcept {
  __builtin_prefetch(&fn_);
  const std::uint32_t lanes = width();
  for (std::uint32_t i = 0; i < lanes; ++i) {
    const std::uint32_t lane = (seat + i) % lanes;
    // Starting with a write fetches the line once, where a read and a write would fetch it twice.
    Lane::State seen{Status::vacant, 0, 0};
    do {
      if (lanes_[lane].replace(seen, {Status::occupied, seen.begin, seen.end})) {
        tsan::acquire(&fn_);
        return lane;
      }
    } while (seen.status == Status::vacant);
  }
  return std::nullopt;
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

void Job::work(std::uint32_t lane, bool always_steal) noexcept {
  const os::FloatModeScope float_mode(flush_to_zero_);
  const UserCallScope user_call(lane);
  Lane &own = lanes_[lane];
  std::uint32_t pace = first_pace_.load(std::memory_order_relaxed);
  std::uint32_t largest_chunk = largest_first_chunk_;
  bool is_thought_short = is_brief() || largest_chunk != Lane::most_units;
  const std::uint64_t started = os::rough_ns();
  std::uint64_t now = started;
  while (!stopped()) {
    Lane::State seen = own.load();
    if (seen.units() == 0) {
      const bool worth_looking = always_steal || now - started > 2 * tuning::last_chunk_time;
      if (worth_looking && steal_into(lane)) {
        continue;
      }
      break;
    }
    const std::uint32_t units = std::min(chunk_size(seen.units(), pace), largest_chunk);
    if (!own.replace(seen, {seen.status, seen.begin + units, seen.end})) {
      continue;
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
    // One quick chunk may be luck, so the pace grows by steps.
    const std::uint64_t ceiling = std::max<std::uint64_t>(pace, std::uint64_t{units} * 8);
    pace =
        static_cast<std::uint32_t>(std::min<std::uint64_t>(pace_of(units, now - before), ceiling));
    largest_chunk = Lane::most_units;
    if (is_thought_short && now - started > tuning::worth_waking) [[unlikely]] {
      is_thought_short = false;
      treat_as_long(pace);
    }
  }
  own.busy_ns += now - started;
}

/// Corrects a plan that expected little. The caller holds a lane, so the leader sees the new ones.
void Job::treat_as_long(std::uint32_t pace) noexcept {
  if (has_proved_long_.exchange(true, std::memory_order_relaxed)) {
    return;
  }
  is_brief_.store(false, std::memory_order_relaxed);
  first_pace_.store(pace, std::memory_order_relaxed);
  if (width() == widest_ || stopped()) {
    return;
  }
  for (std::uint32_t lane = width(); lane < widest_; ++lane) {
    lanes_[lane].busy_ns = 0;
    lanes_[lane].store({Status::vacant, 0, 0});
  }
  width_.store(widest_, std::memory_order_release);
  recruiter_->fill(widest_);
}

bool Job::steal_into(std::uint32_t lane) noexcept {
  const std::uint32_t lanes = width();
  for (std::uint32_t i = 1; i < lanes; ++i) {
    Lane &victim = lanes_[(lane + i) % lanes];
    for (Lane::State seen = victim.load(); seen.units() != 0;) {
      const std::uint32_t loot =
          is_brief() && seen.status == Status::vacant ? seen.units() : (seen.units() + 1) / 2;
      const std::uint32_t cut = seen.end - loot;
      if (victim.replace(seen, {seen.status, seen.begin, cut})) {
        Lane::State own = lanes_[lane].load();
        while (!lanes_[lane].replace(own, {own.status, cut, seen.end})) {
        }
        return true;
      }
    }
  }
  return false;
}

void Job::work_and_leave(std::uint32_t lane) noexcept {
  work(lane, !is_brief());
  tsan::release(&failure_);
  if (lanes_[lane].exchange({Status::closed, 0, 0}).status == Status::occupied_and_awaited) {
    wake_leader();
  }
}

void Job::vacate(std::uint32_t lane) noexcept {
  tsan::release(&failure_);
  Lane::State seen = lanes_[lane].load();
  while (!lanes_[lane].replace(seen, {Status::vacant, seen.begin, seen.end})) {
  }
  if (seen.status == Status::occupied_and_awaited) {
    wake_leader();
  }
}

void Job::wake_leader() noexcept {
  leader_wakes_.fetch_add(1);
  os::wake_all(leader_wakes_);
}

Job::Result Job::finish(Placement &placement) noexcept {
  if (leader_lane_) {
    work(*leader_lane_, true);
  }
  Result result;
  // The job can widen until its last lane is closed.
  for (std::uint32_t lane = 0; lane < width(); ++lane) {
    if (lane != leader_lane_) {
      await(lanes_[lane], placement);
    }
  }
  if (epoch_ != os::process_epoch()) [[unlikely]] {
    return {forked_failure()};
  }
  if (leader_lane_) {
    lanes_[*leader_lane_].store({Status::closed, 0, 0});
  }
  tsan::acquire(&failure_);
  for (std::uint32_t lane = 0; lane < width(); ++lane) {
    result.busy_ns += lanes_[lane].busy_ns;
    result.was_helped |= lane != leader_lane_ && lanes_[lane].busy_ns != 0;
  }
  result.outcome = std::exchange(failure_, {});
  return result;
}

/// Sees one lane closed, unless its occupant was left behind by a fork.
void Job::await(Lane &lane, Placement &placement) noexcept {
  std::uint64_t waiting_since = 0;
  for (Lane::State seen = lane.load(); seen.status != Status::closed; seen = lane.load()) {
    const bool has_work = seen.units() != 0 && !stopped();
    if (has_work && leader_lane_) {
      work(*leader_lane_, true);
    } else if (!has_work && seen.status == Status::vacant) {
      lane.replace(seen, {Status::closed, 0, 0});
    } else if (const std::uint64_t now = os::rough_ns(); waiting_since == 0) {
      waiting_since = now;
    } else if (now - waiting_since < spin_ns_) {
      os::relax();
    } else if (epoch_ != os::process_epoch()) {
      return;
    } else if (seen.status != Status::vacant) {
      sleep_on(lane, seen);
    } else if (now - waiting_since < tuning::patience) {
      os::sleep_for((now - waiting_since) / 4);
    } else {
      step_in_if_deserted(placement);
      waiting_since = 0;
    }
  }
}

void Job::sleep_on(Lane &lane, Lane::State seen) noexcept {
  const std::uint32_t wakes = leader_wakes_.load();
  if (lane.replace(seen, {Status::occupied_and_awaited, seen.begin, seen.end})) {
    os::sleep_while(leader_wakes_, wakes);
  }
}

/// For a leader that left the work to helpers, of which none has come.
void Job::step_in_if_deserted(Placement &placement) noexcept {
  const auto is_occupied = [](const Lane &lane) { return lane.load().status >= Status::occupied; };
  if (std::any_of(lanes_, lanes_ + width(), is_occupied)) {
    return;
  }
  if (Outcome moved = placement.enter(*team_); moved.failed()) {
    stop(std::move(moved));
  } else if (const auto lane = occupy(0)) {
    work_and_leave(*lane);
  }
}

} // namespace cpudev::scheduler
