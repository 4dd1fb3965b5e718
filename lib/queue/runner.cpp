#include "queue/runner.hpp"

#include "exec/tuning.hpp"
#include "queue/queue.hpp"

#include <algorithm>

namespace cpudev::queue {
namespace {

/// Threads are dealt out over several counts, so that they seldom write the same cache line.
struct alignas(exec::tuning::line_size) RunnerCount {
  std::atomic<std::uint32_t> value{0};
};

constinit RunnerCount runner_counts[64];

std::atomic<std::uint32_t> &own_runner_count() noexcept {
  constinit static std::atomic<std::uint32_t> dealt{0};
  constinit static thread_local RunnerCount *own = nullptr;
  if (own == nullptr) [[unlikely]] {
    own = &runner_counts[dealt++ % std::size(runner_counts)];
  }
  return own->value;
}

} // namespace

Runner::Runner(exec::Placement &thread_placement) noexcept
    : placement(thread_placement), count_(own_runner_count()) {
  count_.fetch_add(1, std::memory_order_relaxed);
}

Runner::~Runner() { count_.fetch_sub(1, std::memory_order_relaxed); }

bool Runner::any_exists() noexcept {
  return std::ranges::any_of(runner_counts, [](const RunnerCount &count) {
    return count.value.load(std::memory_order_relaxed) != 0;
  });
}

} // namespace cpudev::queue
