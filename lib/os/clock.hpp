#pragma once

#include <cstdint>
#include <ctime>

namespace cpudev::os {

inline constexpr clockid_t timestamp_clock = CLOCK_MONOTONIC;

inline std::uint64_t to_ns(const timespec &time) noexcept {
  return static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000 +
         static_cast<std::uint64_t>(time.tv_nsec);
}

/// The one clock behind every timestamp and deadline.
inline std::uint64_t now_ns() noexcept {
  timespec time;
  clock_gettime(timestamp_clock, &time);
  return to_ns(time);
}

/// The clock that dates files.
inline std::uint64_t wall_clock_ns() noexcept {
  timespec time{};
  clock_gettime(CLOCK_REALTIME, &time);
  return to_ns(time);
}

inline std::uint64_t thread_cpu_ns() noexcept {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return to_ns(time);
}

/// A cheaper clock for the scheduler's guesses. It may run up to twice too fast or slow, and may
/// jump when the thread changes core.
inline std::uint64_t rough_ns() noexcept {
#if defined(__x86_64__)
  // Time-stamp counters tick at 2 to 4 GHz; finding the exact rate would slow start-up.
  return __builtin_ia32_rdtsc() / 3;
#else
  return now_ns();
#endif
}

} // namespace cpudev::os
