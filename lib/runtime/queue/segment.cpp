#include "queue/segment.hpp"

#include "check/mode.hpp"
#include "os/clock.hpp"
#include "os/float_mode.hpp"
#include "scheduler/call.hpp"
#include "scheduler/trace.hpp"

#include <algorithm>

namespace cpudev::queue {
namespace {

// Timing a launch, to see whether it should be shared after all, costs as much as a tiny kernel
// does. A graph's sizes are fixed, so its tiny commands are timed a batch at a time instead. If a
// command becomes long, its batch runs on one thread once before that is noticed.
constexpr std::size_t batch_size = 16;
constexpr std::size_t smallest_batch = 4;
constexpr std::uint64_t tiny_command_ns = 400;

} // namespace

void Segment::reserve(std::size_t count) {
  works_.reserve(count);
  if (count >= smallest_batch) {
    fast_path_ = std::make_unique<FastPath>();
    fast_path_->steps.reserve(count);
    fast_path_->was_tiny.resize(count / batch_size + 1);
  }
}

void Segment::append(Work &&work) noexcept { // NOLINT(bugprone-exception-escape): room is reserved
  // A marker or a barrier would only keep its batch off the fast path.
  if (std::holds_alternative<Nothing>(work)) {
    return;
  }
  const Work &stored = works_.emplace_back(std::move(work));
  if (!fast_path_) {
    return;
  }
  Step &step = fast_path_->steps.emplace_back();
  if (const auto *launch = std::get_if<program::Launch>(&stored)) {
    step.range = launch->range_for_one_thread(step.launch.emplace(launch->prepare(nullptr)));
  } else if (const auto *loop = std::get_if<Loop>(&stored)) {
    step.range = loop->range();
  }
  if (step.range.count == 0 || step.range.flush_to_zero) {
    step.range.fn = nullptr;
  }
}

/// Runs each step in one call, on this thread and with no timing.
Outcome Segment::run_whole(std::span<Step> batch, const std::uint32_t *cancelled) noexcept {
  const os::FloatModeScope float_mode;
  const UserCallScope user_call;
  Outcome outcome;
  for (Step &step : batch) {
    if (step.launch) {
      step.launch->state.cancelled = cancelled;
    }
    if (scheduler::is_set(cancelled) ||
        !scheduler::call(step.range.fn, step.range.user, step.range.name, 0, step.range.count,
                         outcome)) {
      break;
    }
  }
  return outcome;
}

Outcome Segment::run_each(const scheduler::Context &context, std::size_t begin,
                          std::size_t end) const noexcept {
  for (std::size_t i = begin; i < end && !scheduler::is_set(context.cancelled); ++i) {
    if (Outcome outcome = queue::run(works_[i], context); outcome.failed()) {
      return outcome;
    }
  }
  return {};
}

Outcome Segment::run(const scheduler::Context &replay) const noexcept {
  const scheduler::Context context{*team_, replay.placement, replay.cancelled, replay.completion};
  if (!fast_path_ || fast_path_->is_in_use.exchange(true, std::memory_order_acquire)) {
    return run_each(context, 0, works_.size());
  }
  Outcome outcome = run_batches(context);
  fast_path_->is_in_use.store(false, std::memory_order_release);
  return outcome;
}

Outcome Segment::run_batches(const scheduler::Context &context) const noexcept {
  bool trusts_history = !scheduler::trace::is_on && !check::is_on() &&
                        team_->max_range == UINT64_MAX && context.placement.try_enter(*team_);
  std::uint64_t now = os::rough_ns();
  for (std::size_t begin = 0; begin < works_.size(); begin += batch_size) {
    const auto batch =
        std::span(fast_path_->steps).subspan(begin, std::min(batch_size, works_.size() - begin));
    const bool expects_tiny = fast_path_->was_tiny[begin / batch_size];
    Outcome outcome = expects_tiny && trusts_history
                          ? run_whole(batch, context.cancelled)
                          : run_each(context, begin, begin + batch.size());
    if (outcome.failed() || scheduler::is_set(context.cancelled)) {
      return outcome;
    }
    const std::uint64_t started = std::exchange(now, os::rough_ns());
    const bool is_tiny = now - started < batch.size() * tiny_command_ns;
    if (is_tiny != expects_tiny) {
      fast_path_->was_tiny[begin / batch_size] =
          is_tiny &&
          std::ranges::all_of(batch, [](const Step &step) { return step.range.fn != nullptr; });
      trusts_history &= is_tiny;
    }
  }
  return {};
}

} // namespace cpudev::queue
