// The scheduler's constants. Times are in nanoseconds.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cpudev::scheduler::tuning {

/// Apart by this much, two variables are not fetched together: x86 cores load lines in pairs.
inline constexpr std::size_t line_size = 128;

/// Work shorter than this never leaves its thread. Lower, and moving cache lines costs more than
/// the work; higher, and a spinning helper goes unused.
inline constexpr std::uint64_t worth_sharing = 1'500;

/// Up to this, whether sharing pays depends on how far apart the cores are; see Trial.
inline constexpr std::uint64_t surely_worth_sharing = 5'000;

/// The least work for each thread of a launch. It keeps short launches narrow on wide machines.
inline constexpr std::uint64_t least_share = 750;

/// Work this long wakes a sleeping helper, as does a burst of shorter launches that adds up to it.
/// Lower, and the caller pays a system call for a helper that comes too late.
inline constexpr std::uint64_t worth_waking = 40'000;

/// A first slice shorter than this says nothing: one cache miss would look like a long launch.
inline constexpr std::uint64_t telling_slice = 500;

/// How long a chunk should run. Lower, and claiming shows; higher, and cancellation is slow and
/// sudden heavy items cannot be stolen.
inline constexpr std::uint64_t chunk_time = 32'000;

/// The end of a lane is taken whole when it is this short, rather than halved again.
inline constexpr std::uint64_t last_chunk_time = 4'000;

/// How often a helper looks at ready commands. It takes only one that it has seen before, so that
/// a thread which submits and then waits runs the command itself, from its own cache.
inline constexpr std::uint64_t look_interval = 3'000;

/// How long a helper sleeps between looks while waiters run every command themselves. It bounds
/// the delay of a command that nobody waits for, and saves each submission a wake-up.
inline constexpr std::uint64_t nap_time = 100'000;

/// A new helper naps for a while, and a worker that returns to oneTBB spins there for some 200
/// microseconds. So while launches come at most this far apart, and the host has no work of its own
/// for the thread, one helper stays and sleeps.
inline constexpr std::uint64_t doze_time = 20'000'000;

/// After a doze this long, the next command is likely as far off, and not worth spinning for.
inline constexpr std::uint64_t long_doze = 1'000'000;

/// After this many dozes it goes back all the same, to see whether the host now needs it.
inline constexpr std::uint32_t dozes_in_a_row = 12;

/// A worker that ran this long between two stays did more than spin: the host is using it.
inline constexpr std::uint64_t sign_of_host_work = 1'000'000;

/// How long a caller outside a sub-device's CPUs waits for a helper before it moves there itself.
inline constexpr std::uint64_t patience = 20'000'000;

/// Ready commands that no helper has looked at for this long get threads beyond the budget. Lower,
/// and a helper that was only preempted looks stuck; higher, and a polled command waits longer.
inline constexpr std::uint64_t stall_time = 50'000'000;

/// How long a ready command waits for such a thread, once the helpers are known to be stuck.
inline constexpr std::uint64_t stalled_check_time = 1'000'000;

/// The most such threads at once. They come one for each `stall_time` at most.
inline constexpr std::size_t most_extra_threads = 256;

/// After the system refuses a thread, no other is tried for this long: each try costs a launch's
/// caller some tens of microseconds.
inline constexpr std::uint64_t thread_retry_time = 100'000'000;

/// In bytes: what oneTBB gives its workers.
inline constexpr std::size_t thread_stack_size = std::size_t{4} << 20;

} // namespace cpudev::scheduler::tuning
