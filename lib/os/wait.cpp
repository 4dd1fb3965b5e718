#include "os/wait.hpp"

#include <algorithm>
#include <climits>

#include <linux/futex.h>
#include <linux/time_types.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace cpudev::os {
namespace {

// SYS_futex takes the kernel's old timespec, whatever the C library's time_t is.
#ifdef SYS_futex
constexpr long futex_call = SYS_futex;
using Timeout = __kernel_old_timespec;
#else
constexpr long futex_call = SYS_futex_time64;
using Timeout = __kernel_timespec;
#endif

} // namespace

void sleep_while(const std::atomic<std::uint32_t> &word, std::uint32_t value,
                 std::uint64_t timeout_ns) noexcept {
  constexpr std::uint64_t second = 1'000'000'000;
  const Timeout timeout{
      static_cast<std::int32_t>(std::min<std::uint64_t>(timeout_ns / second, INT32_MAX)),
      static_cast<std::int32_t>(timeout_ns % second)};
  syscall(futex_call, &word, FUTEX_WAIT_PRIVATE, value, &timeout);
}

void wake_one(const std::atomic<std::uint32_t> &word) noexcept {
  syscall(futex_call, &word, FUTEX_WAKE_PRIVATE, 1);
}

void wake_all(const std::atomic<std::uint32_t> &word) noexcept {
  syscall(futex_call, &word, FUTEX_WAKE_PRIVATE, INT_MAX);
}

} // namespace cpudev::os
