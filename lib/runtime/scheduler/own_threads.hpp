// Threads that the library starts itself. When the system refuses one, work goes on with fewer.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cpudev::scheduler::own_threads {

/// Records the main thread's CPUs, which every new thread gets, and their least stack size.
void configure(std::size_t stack_size);

/// For a forked child, which may go on to pin itself. Its threads get the CPUs that its main thread
/// has at the next note_cpus().
void forget_cpus() noexcept;

/// Call before narrowing a thread's mask for a while. Throws if memory runs out.
void note_cpus();

/// Empties the pool, which has a place for a thread at each of the first `most` helper indices.
void reset(std::uint32_t most) noexcept;

/// Has the pool's thread for this index call serve(), sooner or later. False if there is none, and
/// none can start.
bool send_helper(std::uint32_t index, std::uint32_t spin_ns) noexcept;

bool has_thread(std::uint32_t index) noexcept;

/// No index from this one on has a thread.
std::uint32_t indices_used() noexcept;

/// Whether the pool has a thread, after trying to start one if it had none.
bool reserve_helper() noexcept;

/// Starts a thread outside the pool, whose body must first call init_this_thread(). False if the
/// system refuses, or did so a moment ago.
bool start(void *(*body)(void *), void *argument) noexcept;

/// Names the calling thread, and gives it the process's CPUs in place of the mask it inherited.
void init_this_thread(const char *name) noexcept;

} // namespace cpudev::scheduler::own_threads
