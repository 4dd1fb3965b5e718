// A client built with ThreadSanitizer cannot see the atomics in an ordinary build of this library.
// These calls show it each hand-off between threads, and cost one untaken branch otherwise.
#pragma once

// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizer's own names
extern "C" [[gnu::weak, gnu::visibility("default")]] void __tsan_acquire(void *address);
extern "C" [[gnu::weak, gnu::visibility("default")]] void __tsan_release(void *address);
// NOLINTEND(bugprone-reserved-identifier)

namespace cpudev::tsan {

inline void release([[maybe_unused]] const void *address) noexcept {
#ifndef CPUDEV_TSAN_SEES_ATOMICS
  if (__tsan_release != nullptr) [[unlikely]] {
    __tsan_release(const_cast<void *>(address));
  }
#endif
}

inline void acquire([[maybe_unused]] const void *address) noexcept {
#ifndef CPUDEV_TSAN_SEES_ATOMICS
  if (__tsan_acquire != nullptr) [[unlikely]] {
    __tsan_acquire(const_cast<void *>(address));
  }
#endif
}

} // namespace cpudev::tsan
