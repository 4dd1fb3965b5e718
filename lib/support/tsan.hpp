// A client built with ThreadSanitizer cannot see the atomics in an ordinary build of this library.
// These calls show it each hand-off between threads, and cost one untaken branch otherwise.
#pragma once

// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizer's own names
extern "C" [[gnu::weak, gnu::visibility("default")]] void __tsan_acquire(void *address);
extern "C" [[gnu::weak, gnu::visibility("default")]] void __tsan_release(void *address);
extern "C" [[gnu::weak, gnu::visibility("default")]] void __tsan_mutex_create(void *, unsigned);
// NOLINTEND(bugprone-reserved-identifier)

namespace cpudev::tsan {

/// Tests the third symbol because Go's race detector defines the first two, with other parameters.
inline bool is_watching() noexcept { return __tsan_mutex_create != nullptr; }

inline void release([[maybe_unused]] const void *address) noexcept {
#ifndef CPUDEV_TSAN_SEES_ATOMICS
  if (is_watching()) [[unlikely]] {
    __tsan_release(const_cast<void *>(address));
  }
#endif
}

inline void acquire([[maybe_unused]] const void *address) noexcept {
#ifndef CPUDEV_TSAN_SEES_ATOMICS
  if (is_watching()) [[unlikely]] {
    __tsan_acquire(const_cast<void *>(address));
  }
#endif
}

} // namespace cpudev::tsan
