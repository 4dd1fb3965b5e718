#include "queue/segment.hpp"

#include "exec/call.hpp"
#include "exec/trace.hpp"
#include "os/clock.hpp"
#include "os/float_mode.hpp"
#include "os/fork.hpp"

#include <algorithm>

namespace cpudev::queue {
namespace {

// Timing a launch, to see whether it should be shared after all, costs as much as a tiny kernel
// does. A graph's sizes are fixed, so its tiny commands are timed a batch at a time instead. One
// that turns long then runs on one thread once, along with the rest of its batch.
constexpr std::size_t batch_size = 16;
constexpr std::size_t smallest_batch = 4;
constexpr std::uint64_t tiny_command_ns = 400;

} // namespace

void Segment::reserve(std::size_t count) {
  works_.reserve(count);
  steps_.reserve(count);
  was_tiny_ = std::make_unique<std::atomic<bool>[]>(count / batch_size + 1);
}

void Segment::append(Work &&work) noexcept { // NOLINT(bugprone-exception-escape): room is reserved
  const Work &stored = works_.emplace_back(std::move(work));
  Step &step = steps_.emplace_back();
  if (const auto *launch = std::get_if<program::Launch>(&stored)) {
    step.range = launch->range(step.launch.emplace(launch->prepare(nullptr)));
  } else if (const auto *loop = std::get_if<Loop>(&stored)) {
    step.range = loop->range();
  }
  if (step.range.count == 0 || step.range.flush_to_zero) {
    step.range.fn = nullptr;
  }
}

/// Runs each step in one call, on this thread and with no timing.
Outcome Segment::run_whole(std::span<const Step> batch, const std::uint32_t *cancelled) noexcept {
  const os::FloatModeScope float_mode;
  const UserCallScope user_call;
  Outcome outcome;
  program::Launch::Run launch;
  for (const Step &step : batch) {
    void *user = step.range.user;
    if (step.launch) {
      // Replays overlap, and each is cancelled on its own.
      launch = *step.launch;
      launch.state.cancelled = cancelled;
      user = &launch;
    }
    if (exec::is_set(cancelled) ||
        !exec::call(step.range.fn, user, step.range.name, 0, step.range.count, outcome)) {
      break;
    }
  }
  return outcome;
}

Outcome Segment::run_each(const exec::Context &context, std::size_t begin,
                          std::size_t end) const noexcept {
  const std::uint32_t epoch = os::process_epoch();
  for (std::size_t i = begin; i < end && !exec::is_set(context.cancelled); ++i) {
    if (Outcome outcome = queue::run(works_[i], context); outcome.failed()) {
      return outcome;
    }
    if (os::process_epoch() != epoch) {
      return Outcome::failure(CPUDEV_ERROR_FORKED, "the process forked inside the graph");
    }
  }
  return {};
}

Outcome Segment::run(const exec::Context &replay) const noexcept {
  const exec::Context context{*team_, replay.placement, replay.cancelled, replay.beacon};
  if (works_.size() < smallest_batch) {
    return run_each(context, 0, works_.size());
  }
  bool trusts_history = !exec::trace::is_on && context.placement.try_enter(*team_);
  std::uint64_t now = os::rough_ns();
  for (std::size_t begin = 0; begin < works_.size(); begin += batch_size) {
    const auto batch =
        std::span(steps_).subspan(begin, std::min(batch_size, works_.size() - begin));
    std::atomic<bool> &was_tiny = was_tiny_[begin / batch_size];
    const bool expects_tiny = was_tiny.load(std::memory_order_relaxed);
    Outcome outcome = expects_tiny && trusts_history
                          ? run_whole(batch, context.cancelled)
                          : run_each(context, begin, begin + batch.size());
    if (outcome.failed() || exec::is_set(context.cancelled)) {
      return outcome;
    }
    const std::uint64_t started = std::exchange(now, os::rough_ns());
    const bool is_tiny = now - started < batch.size() * tiny_command_ns;
    if (expects_tiny && !is_tiny) {
      was_tiny.store(false, std::memory_order_relaxed);
      trusts_history = false;
    } else if (!expects_tiny && is_tiny && std::ranges::all_of(batch, [](const Step &step) {
                 return step.range.fn != nullptr;
               })) {
      was_tiny.store(true, std::memory_order_relaxed);
    }
  }
  return {};
}

} // namespace cpudev::queue
