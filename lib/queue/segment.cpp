#include "queue/segment.hpp"

#include "exec/trace.hpp"
#include "os/clock.hpp"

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
  ranges_.reserve(count);
  runs_.reserve(count);
  was_tiny_ = std::make_unique<std::atomic<bool>[]>(count / batch_size + 1);
}

void Segment::append(Work &&work) noexcept { // NOLINT(bugprone-exception-escape): room is reserved
  const Work &stored = works_.emplace_back(std::move(work));
  exec::Range range;
  if (const auto *launch = std::get_if<program::Launch>(&stored)) {
    range = launch->range(runs_.emplace_back(launch->prepare(&exec::never_cancelled)));
  } else if (const auto *loop = std::get_if<Loop>(&stored)) {
    range = loop->range();
  }
  ranges_.push_back(range.count != 0 && !range.flush_to_zero ? range : exec::Range{});
}

Outcome Segment::run_each(const exec::Context &context, std::size_t begin,
                          std::size_t end) const noexcept {
  for (std::size_t i = begin; i < end && !exec::is_set(context.cancelled); ++i) {
    if (Outcome outcome = queue::run(works_[i], context); outcome.failed()) {
      return outcome;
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
        std::span(ranges_).subspan(begin, std::min(batch_size, works_.size() - begin));
    std::atomic<bool> &was_tiny = was_tiny_[begin / batch_size];
    const bool expects_tiny = was_tiny.load(std::memory_order_relaxed);
    Outcome outcome = expects_tiny && trusts_history
                          ? exec::run_here(batch, context.cancelled)
                          : run_each(context, begin, begin + batch.size());
    if (outcome.failed() || exec::is_set(context.cancelled)) {
      return outcome;
    }
    const std::uint64_t started = std::exchange(now, os::rough_ns());
    const bool is_tiny = now - started < batch.size() * tiny_command_ns;
    if (expects_tiny && !is_tiny) {
      was_tiny.store(false, std::memory_order_relaxed);
      trusts_history = false;
    } else if (!expects_tiny && is_tiny && std::ranges::all_of(batch, [](const exec::Range &range) {
                 return range.fn != nullptr;
               })) {
      was_tiny.store(true, std::memory_order_relaxed);
    }
  }
  return {};
}

} // namespace cpudev::queue
