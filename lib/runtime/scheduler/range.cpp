// Deciding whether a range is worth sharing, and leading it when it is.
#include "scheduler/range.hpp"

#include "os/clock.hpp"
#include "os/float_mode.hpp"
#include "scheduler/autotuner.hpp"
#include "scheduler/call.hpp"
#include "scheduler/helpers.hpp"
#include "scheduler/history.hpp"
#include "scheduler/job_table.hpp"
#include "scheduler/trace.hpp"
#include "support/user_code.hpp"

namespace cpudev::scheduler {
namespace {

enum class Leader : bool { works, stays_out };

std::uint64_t max_range(const Context &context, const Range &range) noexcept {
  return range.counts_bytes ? UINT64_MAX : context.team.max_range;
}

std::uint64_t longest_chunk(const Range &range, const History &history) noexcept {
  const Fineness fineness = history.fineness();
  return fineness == 0 ? UINT64_MAX : std::max<std::uint64_t>(range.count >> fineness, 1);
}

Job::Result lead_alone(const Context &context, const Range &range, Plan plan,
                       Leader leader) noexcept {
  if (leader == Leader::stays_out) {
    if (Outcome moved = context.placement.enter(context.team); moved.failed()) {
      return {std::move(moved)};
    }
  }
  Deque deque;
  Job job(&deque, nullptr);
  plan.width = plan.widest = 1;
  plan.longest_chunk = max_range(context, range);
  job.open(context, range, plan, 0);
  return job.finish(context.placement);
}

class JobTableAnnouncer final : public Announcer {
public:
  JobTableAnnouncer(const JobEntry &entry, const Context &context, Leader leader) noexcept
      : entry_(entry), context_(context), leader_(leader) {}

  void announce(std::uint32_t deques) const noexcept override {
    entry_.announce(deques - (leader_ == Leader::works ? 1 : 0), context_.completion);
    notify_helpers(context_.team.spin_ns);
    if (context_.completion != nullptr) {
      context_.completion->wake_waiters();
    }
  }

private:
  const JobEntry &entry_;
  const Context &context_;
  Leader leader_;
};

[[gnu::noinline]] Job::Result lead(const Context &context, const Range &range, Plan plan,
                                   Leader leader) noexcept {
  const std::uint32_t threads = thread_budget();
  plan.widest = std::min(context.team.threads, threads);
  plan.width = static_cast<std::uint32_t>(std::min<std::uint64_t>(
      plan.widest, std::max<std::uint64_t>(plan.expected_ns / tuning::least_share, 2)));
  // A leader that is itself a helper may be the only one, so it must not wait for helpers.
  const bool can_share =
      leader == Leader::works ? plan.width > 1 : helpers_exist() && this_helper_id() == 0;
  if (!can_share) {
    return lead_alone(context, range, plan, leader);
  }
  const JobEntry entry(threads);
  if (!entry) {
    return lead_alone(context, range, plan, leader);
  }
  Job &job = entry.job();
  const JobTableAnnouncer announcer(entry, context, leader);
  job.open(context, range, plan,
           leader == Leader::works ? std::optional(this_helper_id()) : std::nullopt, &announcer);
  announcer.announce(job.width());
  return job.finish(context.placement);
}

Outcome run_whole(const Range &range) noexcept {
  const os::FloatModeScope float_mode(range.flush_to_zero);
  const UserCallScope user_call;
  Outcome outcome;
  call(range.fn, range.user, range.name, 0, range.count, outcome);
  return outcome;
}

/// The probe is the first part of a range, timed to check that the range is as short as expected.
/// It is so small that running it alone costs at most a quarter of the ideal parallel time.
std::uint64_t probe_size(const Range &range, std::uint32_t threads) noexcept {
  const std::uint64_t items =
      std::max<std::uint64_t>(range.count >> (std::bit_width(threads - 1) + 2), 1);
  if (range.grain > 1) {
    return std::max(items - items % range.grain, range.grain);
  }
  return std::bit_floor(items);
}

/// Runs a range that was short last time on this thread. If the probe is slow, the rest is shared.
Outcome run_expecting_little(const Context &context, const Range &range,
                             const History &history) noexcept {
  const os::FloatModeScope float_mode(range.flush_to_zero);
  const UserCallScope user_call;
  const std::uint64_t probe = probe_size(range, context.team.threads);
  Outcome outcome;
  const std::uint64_t started = os::rough_ns();
  if (!call(range.fn, range.user, range.name, 0, probe, outcome) || is_set(context.cancelled)) {
    return outcome;
  }
  if (const std::uint64_t probe_ns = os::rough_ns() - started; probe_ns > tuning::shortest_probe)
      [[unlikely]] {
    const std::uint64_t rest_ns = std::min<std::uint64_t>(probe_ns, INT32_MAX) *
                                  std::min<std::uint64_t>((range.count - 1) / probe, INT32_MAX);
    if (rest_ns >= tuning::worth_waking) {
      Job::Result result = lead(context, range, {probe, rest_ns}, Leader::works);
      history.record(probe_ns + result.busy_ns, result.demand);
      return std::move(result.outcome);
    }
  }
  if (call(range.fn, range.user, range.name, probe, range.count, outcome)) {
    history.record(os::rough_ns() - started);
  }
  return outcome;
}

/// Whether this thread's launches, each too short to wake a helper for, follow each other so
/// closely that together they justify waking one.
bool is_in_burst(std::uint64_t expected_ns, std::uint32_t spin_ns) noexcept {
  struct Burst {
    std::uint64_t expected_end;
    std::uint64_t work_ns;
  };
  constinit static thread_local Burst burst{};
  const std::uint64_t now = os::rough_ns();
  const bool continues = now < burst.expected_end + spin_ns;
  burst = {now + expected_ns, (continues ? burst.work_ns : 0) + expected_ns};
  return spin_ns != 0 && burst.work_ns >= 2 * tuning::worth_waking;
}

bool is_worth_sharing(std::uint64_t expected_ns, const Team &team) noexcept {
  if (expected_ns < tuning::worth_sharing) {
    return false;
  }
  return expected_ns >= tuning::worth_waking ||
         (team.threads > 1 && (helpers_are_awake() || is_in_burst(expected_ns, team.spin_ns)));
}

/// Runs a range that is longer than its team's cap. The cap says that any item may be slow, so the
/// range is shared even if it was short last time.
[[gnu::noinline]] Outcome run_capped(const Context &context, const Range &range,
                                     Leader leader) noexcept {
  // A job's units grow with its items, so a range of very many chunks takes several jobs.
  const std::uint64_t grain = std::max<std::uint64_t>(range.grain, 1);
  const std::uint64_t cap = std::max<std::uint64_t>(context.team.max_range / grain, 1) * grain;
  constexpr std::uint64_t most_chunks = Deque::most_units / 4;
  const std::uint64_t job_items = cap > UINT64_MAX / most_chunks ? UINT64_MAX : cap * most_chunks;

  const std::uint64_t enough_for_all_ns = context.team.threads * tuning::last_chunk_time;

  Range part = range;
  for (std::uint64_t begin = 0; begin < range.count; begin = part.count) {
    part.count = begin + std::min(job_items, range.count - begin);
    const History history(part);
    const Plan plan{.begin = begin,
                    .expected_ns = std::max(history.expected_ns(), enough_for_all_ns),
                    .longest_chunk = std::min(cap, longest_chunk(part, history))};
    Job::Result result = lead(context, part, plan, leader);
    if (result.outcome.failed() || is_set(context.cancelled)) {
      return std::move(result.outcome);
    }
    history.record(result.busy_ns, result.demand);
  }
  return {};
}

Outcome schedule(const Context &context, const Range &range) noexcept {
  if (range.count == 0) {
    return {};
  }
  const Leader leader =
      context.placement.try_enter(context.team) ? Leader::works : Leader::stays_out;
  if (range.count > context.team.max_range && !range.counts_bytes) [[unlikely]] {
    return run_capped(context, range, leader);
  }
  const bool nothing_to_decide =
      range.count <= std::max<std::uint64_t>(range.grain, 1) ||
      (context.team.threads == 1 && context.cancelled == &never_cancelled);
  if (leader == Leader::works && nothing_to_decide) {
    return run_whole(range);
  }
  const History history(range);
  if (leader == Leader::works && !is_worth_sharing(history.expected_ns(), context.team)) {
    return run_expecting_little(context, range, history);
  }
  std::optional<Autotuner> autotuner;
  if (leader == Leader::works && history.expected_ns() < tuning::surely_worth_sharing &&
      !autotuner.emplace(history.tag()).shares()) {
    return run_expecting_little(context, range, history);
  }
  const Plan plan{.expected_ns = history.expected_ns(),
                  .longest_chunk = longest_chunk(range, history)};
  Job::Result result = lead(context, range, plan, leader);
  if (autotuner && !result.was_helped) {
    autotuner->discard_sample();
  }
  if (!result.outcome.failed() && !is_set(context.cancelled)) {
    history.record(result.busy_ns, result.demand);
  }
  return std::move(result.outcome);
}

[[gnu::noinline]] Outcome schedule_and_trace(const Context &context, const Range &range) noexcept {
  const std::uint64_t begin = os::rough_ns();
  Outcome outcome = schedule(context, range);
  trace::add_work(trace::Type::loop, range.name, begin, range.count);
  return outcome;
}

} // namespace

Outcome run(const Context &context, const Range &range) noexcept {
  return trace::is_on && !context.is_traced ? schedule_and_trace(context, range)
                                            : schedule(context, range);
}

} // namespace cpudev::scheduler
