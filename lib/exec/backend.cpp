#include "exec/backend.hpp"

#include "exec/helpers.hpp"
#include "os/cache_line.hpp"
#include "os/fork.hpp"

#include <oneapi/tbb/cache_aligned_allocator.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/version.h>

#include <atomic>

namespace cpudev::exec {
namespace {

constinit std::uint32_t most_threads = 1;

void use_allocator() noexcept try {
  tbb::cache_aligned_allocator<std::byte> allocator;
  allocator.deallocate(allocator.allocate(1), 1);
} catch (const std::bad_alloc &) {
  return; // It makes the thread's cache first, and the arena will report the shortage.
}

/// At exit, oneTBB's allocator takes locks to release the thread's cache, if it has one. In a child
/// they may belong for ever to a worker that is gone.
void let_children_exit() {
  [[maybe_unused]] static const bool is_done = [] {
    os::clear_thread_data_in_children(use_allocator);
    return true;
  }();
}

/// Never destroyed: at exit, workers may still be in it. Its reserved slot stays empty, and even an
/// arena with no other gets one worker for enqueued tasks.
template <bool is_full_size> tbb::task_arena &lasting_arena(std::uint32_t slots) {
  alignas(tbb::task_arena) static std::byte room[sizeof(tbb::task_arena)];
  static tbb::task_arena *const arena = [&] {
    let_children_exit();
    auto *made = new (room) tbb::task_arena(static_cast<int>(slots), 1);
    made->initialize();
    return made;
  }();
  return *arena;
}

tbb::task_arena &arena() {
  // Asking for more workers than oneTBB allows would make it print a warning. While the host holds
  // that number down, a smaller arena stands in.
  constinit static std::atomic<bool> has_full_size{false};
  if (!has_full_size.load(std::memory_order_relaxed)) {
    if (const std::uint32_t allowed = backend_thread_limit(); allowed < most_threads) {
      return lasting_arena<false>(allowed);
    }
    has_full_size.store(true, std::memory_order_relaxed);
  }
  return lasting_arena<true>(most_threads);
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
  arena().enqueue([spin_ns] { serve(spin_ns); });
  return true;
} catch (const std::exception &) {
  return false;
}

} // namespace cpudev::exec
