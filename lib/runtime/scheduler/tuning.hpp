// The scheduler's constants. Times are in nanoseconds.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cpudev::scheduler::tuning {

/// Variables this far apart are not fetched together: x86 cores load cache lines in pairs.
inline constexpr std::size_t line_size = 128;

/// Work shorter than this is never shared. A lower value would move cache lines at more cost than
/// the work; a higher one would leave a spinning helper unused.
inline constexpr std::uint64_t worth_sharing = 1'500;

/// Below this, whether sharing pays depends on how far apart the cores are; see Autotuner.
inline constexpr std::uint64_t surely_worth_sharing = 5'000;

/// The least work for each thread of a launch. It keeps short launches narrow on wide machines.
inline constexpr std::uint64_t least_share = 750;

/// Work this long wakes a sleeping helper, as does a burst of shorter launches that adds up to it.
/// With a lower value, the caller would pay a system call for a helper that arrives too late.
inline constexpr std::uint64_t worth_waking = 40'000;

/// A probe shorter than this is ignored: one cache miss would make the launch look long.
inline constexpr std::uint64_t shortest_probe = 500;

/// How long a chunk should run. Shorter chunks make the cost of taking them noticeable. Longer ones
/// delay cancellation, and keep unexpectedly heavy items from being stolen.
inline constexpr std::uint64_t chunk_time = 32'000;

/// The rest of a deque is taken whole when it is this short, rather than halved again.
inline constexpr std::uint64_t last_chunk_time = 4'000;

/// A chunk is slow if it takes this many times what was planned or is usual. With a lower value,
/// data in another core's cache would pass for skew.
inline constexpr std::uint64_t slow_factor = 3;

/// Slow chunks that add up to less than this are ignored, since an interrupt takes as long.
inline constexpr std::uint64_t least_skew = 16'000;

/// A skewed loop is cut so that this many of its slowest chunks make one thread's share.
inline constexpr std::uint64_t chunks_per_thread = 16;

/// A skewed loop may have one chunk for each such time that its slow chunks took. Taking a chunk
/// costs about a tenth of it. A higher value would leave a few slow items among many in one chunk.
inline constexpr std::uint64_t slow_time_per_chunk = 250;

/// A loop with no history is run in at least two to this power of chunks. More would balance its
/// first launch better, and cost a short loop more than a wake-up does.
inline constexpr std::uint32_t first_fineness = 8;

/// One launch's slow chunks can raise the fineness to this, at which taking the chunks costs some
/// 300 microseconds. Beyond it the fineness rises by `fineness_step` for each launch, since threads
/// that queue for a lock also look like slow items.
inline constexpr std::uint32_t ready_fineness = 13;
inline constexpr std::uint32_t fineness_step = 2;

/// No loop is cut into more than two to this power of chunks, which take tens of milliseconds. It
/// bounds what a launch pays for an earlier one of the same function that was blocked for long.
inline constexpr std::uint32_t most_fineness = 20;

/// How often a helper polls for ready commands. It leaves a new command for one poll, so that a
/// thread that submits and then waits runs the command itself, from its own cache.
inline constexpr std::uint64_t poll_interval = 3'000;

/// How long a helper sleeps between polls while waiters run every command themselves. It bounds the
/// delay of a command that no thread waits for, and saves each submission a wake-up.
inline constexpr std::uint64_t poll_sleep_time = 100'000;

/// This many helpers may compete for one piece of work, or stay to sleep between polls. With more,
/// they would queue for its cache line, and a leader would spend long in waking them.
inline constexpr std::uint32_t few_threads = 8;

/// A helper that should not be needed leaves work to the others for a few times this long. A lower
/// value would not give them time to take it; a higher one would delay work when they are busy.
inline constexpr std::uint64_t give_way_time = 500;

/// Replacing a helper is costly: a new one polls for a while, and a worker that returns to oneTBB
/// spins there for some 200 microseconds. So while launches come at most this far apart, and the
/// host has no work of its own for the thread, one helper stays in an idle sleep.
inline constexpr std::uint64_t idle_sleep_time = 20'000'000;

/// After an idle sleep this long, the next command is probably as far off, so the helper does not
/// spin for it.
inline constexpr std::uint64_t long_idle_sleep = 1'000'000;

/// After this many idle sleeps the helper leaves anyway, in case the host needs the thread.
inline constexpr std::uint32_t most_idle_sleeps = 12;

/// A worker that used this much CPU time since it last was a helper has been running the host's
/// work, not just spinning.
inline constexpr std::uint64_t least_host_work = 1'000'000;

/// How long a caller outside a sub-device's CPUs waits for a helper before it moves there itself.
inline constexpr std::uint64_t helper_timeout = 20'000'000;

/// Ready commands that no helper has polled for this long get extra threads, beyond the budget. A
/// lower value would take a preempted helper for a stuck one; a higher one would delay a command
/// whose state the host polls.
inline constexpr std::uint64_t stall_time = 50'000'000;

/// How long a ready command waits for an extra thread, once the helpers are known to be stuck.
inline constexpr std::uint64_t stalled_check_time = 1'000'000;

/// The most extra threads at once. Their number grows by at most one in each `stall_time`.
inline constexpr std::size_t most_extra_threads = 256;

/// After the system refuses a thread, no other is tried for this long: each try costs a launch's
/// caller some tens of microseconds.
inline constexpr std::uint64_t thread_retry_time = 100'000'000;

/// In bytes. It equals the stack size of oneTBB's workers.
inline constexpr std::size_t thread_stack_size = std::size_t{4} << 20;

} // namespace cpudev::scheduler::tuning
