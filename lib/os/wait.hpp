// Spinning and sleeping.
#pragma once

#include <atomic>
#include <cstdint>

namespace cpudev::os {

/// One turn of a spin loop: lets the core's other hardware thread run.
inline void relax() noexcept {
#if defined(__x86_64__) || defined(__i386__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("isb"); // yield does nothing on cores without SMT
#endif
}

/// Sleeps while `word` holds `value`, at most for `timeout_ns`. It may wake spuriously.
void sleep_while(const std::atomic<std::uint32_t> &word, std::uint32_t value,
                 std::uint64_t timeout_ns = UINT64_MAX) noexcept;

void wake_one(const std::atomic<std::uint32_t> &word) noexcept;
void wake_all(const std::atomic<std::uint32_t> &word) noexcept;

inline void sleep_for(std::uint64_t ns) noexcept {
  sleep_while(std::atomic<std::uint32_t>{0}, 0, ns);
}

} // namespace cpudev::os
