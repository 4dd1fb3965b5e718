#include "os/process.hpp"

#include "os/clock.hpp"

#include <algorithm>
#include <cstdlib>

#include <sys/resource.h>
#include <unistd.h>

namespace cpudev::os {
namespace {

std::uint64_t configured(int name) noexcept { return std::max(sysconf(name), 0L); }

std::optional<std::uint64_t> soft_limit(int resource) noexcept {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) {
    return std::nullopt;
  }
  return limit.rlim_cur;
}

} // namespace

const char *environment_variable(const char *name) noexcept { return secure_getenv(name); }

std::uint32_t real_user_id() noexcept { return getuid(); }

std::optional<std::uint64_t> user_thread_limit() noexcept { return soft_limit(RLIMIT_NPROC); }

std::optional<std::uint64_t> address_space_limit() noexcept { return soft_limit(RLIMIT_AS); }

std::optional<std::uint64_t> data_limit() noexcept { return soft_limit(RLIMIT_DATA); }

std::size_t system_page_size() noexcept {
  return static_cast<std::size_t>(configured(_SC_PAGESIZE));
}

std::uint64_t physical_memory() noexcept { return configured(_SC_PHYS_PAGES) * system_page_size(); }

std::uint32_t cache_line_size() noexcept {
#ifdef _SC_LEVEL1_DCACHE_LINESIZE
  return static_cast<std::uint32_t>(configured(_SC_LEVEL1_DCACHE_LINESIZE));
#else
  return 0;
#endif
}

std::size_t clock_resolution_ns() noexcept {
  timespec step{};
  clock_getres(timestamp_clock, &step);
  return std::max<std::size_t>(static_cast<std::size_t>(to_ns(step)), 1);
}

} // namespace cpudev::os
