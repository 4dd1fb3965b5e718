#include "exec/backend.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/version.h>

namespace cpudev::exec {

std::uint32_t backend_thread_limit() {
  return static_cast<std::uint32_t>(
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
}

const char *backend_version() noexcept { return TBB_runtime_version(); }

void start(std::uint32_t, std::uint32_t) {}

} // namespace cpudev::exec
