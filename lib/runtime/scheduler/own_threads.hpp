// Threads that the library starts itself. When the system refuses one, work goes on with fewer.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cpudev::scheduler::own_threads {

/// Notes the main thread's CPUs, which every thread gets, and the least size of their stacks.
void configure(std::size_t stack_size);

/// For a forked child, which may go on to pin itself. Its threads get the CPUs that its main thread
/// has at the next note_cpus().
void forget_cpus() noexcept;

/// Call before narrowing a thread's mask for a while. Throws if memory runs out.
void note_cpus();

/// Empties the pool of helper threads, which may then grow to `most`.
void reset(std::uint32_t most) noexcept;

/// Has a thread of the pool call serve(), sooner or later. False if it has none and can start none.
bool send_helper(std::uint32_t spin_ns) noexcept;

/// Whether the pool has a thread, after trying to start one if it had none.
bool reserve_helper() noexcept;

/// Starts a thread outside the pool, whose body first calls settle(). False if the system refuses,
/// or did so a moment ago.
bool start(void *(*body)(void *), void *argument) noexcept;

/// Names the calling thread, and frees it from the CPUs to which its starter may have been bound.
void settle(const char *name) noexcept;

} // namespace cpudev::scheduler::own_threads
