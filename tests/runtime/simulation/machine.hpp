// A simulated machine with a core for every thread. Threads are fibers with clocks of their own,
// and the earliest runs next, so a run is the same every time. Each core has an unbounded cache.
#pragma once

#include <atomic>
#include <cstdint>

namespace simulation {

inline constexpr std::uint32_t most_threads = 320;

enum Event : std::uint8_t {
  steal,
  /// A compare-and-swap that would have been a steal, or was one.
  steal_attempt,
  /// A thread is woken or started. It counts for the thread that does so.
  wake_up,
  /// A write to a cache line that another core holds.
  shared_write,
  /// A read of a cache line that another core has written since this one last had it.
  shared_read,
  event_kinds
};

/// What happened between two calls of take_counts().
struct Counts {
  std::uint64_t total[event_kinds];
  /// For each kind of event, the most on one thread.
  std::uint64_t busiest[event_kinds];
  /// The most shared writes to one cache line.
  std::uint64_t hottest_line;
};

/// Runs `body` as the first thread, until it returns. A process can do so once.
void run(void *(*body)(void *), void *argument);

// The rest is for simulated threads.

/// False if the machine refuses.
bool start_thread(void *(*body)(void *), void *argument);
/// From now on, the machine starts only this many threads.
void limit_new_threads(std::uint32_t most);

std::uint64_t now_ns();
/// The calling thread's time awake.
std::uint64_t cpu_ns();
void compute(std::uint64_t ns);
/// The next number of a seeded sequence.
std::uint64_t random_below(std::uint64_t limit);
/// `ns`, give or take a tenth.
inline std::uint64_t roughly(std::uint64_t ns) { return ns - ns / 10 + random_below(ns / 5 + 1); }

/// From now on, a thread may stall before any access, as if it were preempted.
void allow_stalls();

void futex_wait(const std::atomic<std::uint32_t> &word, std::uint32_t value,
                std::uint64_t timeout_ns);
void futex_wake(const std::atomic<std::uint32_t> &word, std::uint32_t most);

enum class Access : bool { read, write };

/// Returns once the calling thread's core holds the address's cache line. No other thread runs
/// between that and the access itself.
void touch(const volatile void *address, Access access);

void count(Event event);
Counts take_counts();

} // namespace simulation
