#include "exec/backend.hpp"

#include "exec/helpers.hpp"
#include "os/cache_line.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/version.h>

#include <algorithm>

namespace cpudev::exec {
namespace {

constinit std::uint32_t most_threads = 1;

tbb::task_arena *make_arena() {
  // Asking for more workers than oneTBB now allows would make it print a warning. The reserved
  // slot stays empty, and even an arena with no other gets one worker for enqueued tasks.
  const auto slots = static_cast<int>(std::min(most_threads, backend_thread_limit()));
  // Never destroyed: at exit, workers may still be in it.
  alignas(tbb::task_arena) static std::byte room[sizeof(tbb::task_arena)];
  auto *arena = new (room) tbb::task_arena(slots, 1);
  arena->initialize();
  return arena;
}

} // namespace

std::uint32_t backend_thread_limit() {
  return static_cast<std::uint32_t>(
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
}

const char *backend_version() noexcept { return TBB_runtime_version(); }

void start(std::uint32_t threads, std::uint32_t helpers) {
  // oneTBB gives its workers the mask that the main thread has when it first looks. Make it look
  // now, before a sub-device has narrowed that mask.
  tbb::this_task_arena::max_concurrency();
  most_threads = threads;
  os::detect_write_prefetch();
  set_budget(threads, helpers);
}

bool send_for_helper(std::uint32_t spin_ns) noexcept try {
  static tbb::task_arena *const arena = make_arena();
  arena->enqueue([spin_ns] { serve(spin_ns); });
  return true;
} catch (const std::exception &) {
  return false;
}

} // namespace cpudev::exec
