#include "exec/own_threads.hpp"

#include "exec/helpers.hpp"
#include "exec/onetbb.hpp"
#include "exec/tuning.hpp"
#include "os/affinity.hpp"
#include "os/clock.hpp"
#include "os/mutex.hpp"
#include "os/start_thread.hpp"
#include "os/thread.hpp"

#include <algorithm>
#include <memory>
#include <mutex>

namespace cpudev::exec::own_threads {
namespace {

constinit const os::CpuMask *process_cpus = nullptr;
constinit std::size_t stack_bytes = 0;
constinit std::atomic<std::uint64_t> next_try_ns{0};

struct ThreadPool {
  os::Mutex mutex;
  std::uint32_t most = 0;
  /// Rises only once a thread has started, so nobody counts on one that may yet be refused.
  std::atomic<std::uint32_t> threads{0};
  std::uint32_t busy = 0;
  /// Calls of serve() that no thread has begun. Idle threads sleep on it.
  std::atomic<std::uint32_t> requests{0};
  std::uint32_t spin_ns = 0;
};

constinit ThreadPool thread_pool;

void *answer_requests(void *) noexcept;

/// Needs the mutex.
void grow_pool() noexcept {
  if (thread_pool.threads < thread_pool.most && start(answer_requests, nullptr)) {
    ++thread_pool.threads;
  }
}

void *answer_requests(void *) noexcept {
  settle("cpudev helper");
  ThreadPool &pool = thread_pool;
  std::unique_lock lock(pool.mutex);
  // A thread whose user code has called oneTBB ends when idle, or tbb::finalize would fail.
  while (pool.requests != 0 || !onetbb::knows_this_thread()) {
    if (pool.requests == 0) {
      lock.unlock();
      os::sleep_while(pool.requests, 0);
      lock.lock();
      continue;
    }
    --pool.requests;
    ++pool.busy;
    const std::uint32_t spin_ns = pool.spin_ns;
    lock.unlock();
    serve(spin_ns);
    lock.lock();
    --pool.busy;
  }
  --pool.threads;
  return nullptr;
}

} // namespace

void configure(std::size_t stack_size) {
  delete std::exchange(process_cpus, new os::CpuMask(os::CpuMask::of_main_thread()));
  stack_bytes = std::max(stack_size, tuning::thread_stack_size);
}

void reset(std::uint32_t most) noexcept {
  std::construct_at(&thread_pool)->most = most;
  next_try_ns = 0;
}

bool send_helper(std::uint32_t spin_ns) noexcept {
  ThreadPool &pool = thread_pool;
  {
    const std::scoped_lock lock(pool.mutex);
    if (pool.busy + pool.requests >= pool.threads) {
      grow_pool();
    }
    if (pool.threads == 0) {
      return false;
    }
    pool.spin_ns = spin_ns;
    ++pool.requests;
  }
  os::wake_one(pool.requests);
  return true;
}

bool reserve_helper() noexcept {
  if (thread_pool.threads != 0) {
    return true;
  }
  const std::scoped_lock lock(thread_pool.mutex);
  if (thread_pool.threads == 0) {
    grow_pool();
  }
  return thread_pool.threads != 0;
}

bool start(void *(*body)(void *), void *argument) noexcept {
  if (os::now_ns() < next_try_ns) {
    return false;
  }
  const bool has_started = os::start_thread(body, argument, stack_bytes);
  if (!has_started) {
    next_try_ns = os::now_ns() + tuning::thread_retry_time;
  }
  return has_started;
}

void settle(const char *name) noexcept {
  os::name_this_thread(name);
  process_cpus->bind_this_thread();
}

} // namespace cpudev::exec::own_threads
