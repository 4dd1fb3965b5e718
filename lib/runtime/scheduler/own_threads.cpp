#include "scheduler/own_threads.hpp"

#include "os/affinity.hpp"
#include "os/clock.hpp"
#include "os/mutex.hpp"
#include "os/start_thread.hpp"
#include "os/thread.hpp"
#include "scheduler/helpers.hpp"
#include "scheduler/onetbb.hpp"
#include "scheduler/tuning.hpp"

#include <algorithm>
#include <memory>
#include <mutex>
#include <tuple>
#include <utility>

namespace cpudev::scheduler::own_threads {
namespace {

/// The main thread's CPUs when the library started.
constinit const os::CpuMask *first_cpus = nullptr;
constinit std::atomic<const os::CpuMask *> process_cpus{nullptr};
/// A cap on the pool's size, set in a forked child that has pinned itself to fewer CPUs.
constinit std::atomic<std::size_t> most_for_cpus{SIZE_MAX};
constinit std::size_t stack_bytes = 0;
constinit std::atomic<std::uint64_t> next_try_ns{0};

struct ThreadPool {
  os::Mutex mutex;
  std::uint32_t most = 0;
  /// Rises only after a thread has started, so that no caller relies on one that the system
  /// refuses.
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
  if (thread_pool.threads < std::min<std::size_t>(thread_pool.most, most_for_cpus) &&
      start(answer_requests, nullptr)) {
    ++thread_pool.threads;
  }
}

void *answer_requests(void *) noexcept {
  init_this_thread("cpudev helper");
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
  delete std::exchange(first_cpus, new os::CpuMask(os::CpuMask::of_main_thread()));
  process_cpus = first_cpus;
  stack_bytes = std::max(stack_size, tuning::thread_stack_size);
}

void forget_cpus() noexcept {
  if (const os::CpuMask *parents = process_cpus.exchange(nullptr); parents != first_cpus) {
    delete parents;
  }
  most_for_cpus = SIZE_MAX;
}

void note_cpus() {
  if (process_cpus != nullptr) {
    return;
  }
  auto cpus = std::make_unique<const os::CpuMask>(os::CpuMask::of_main_thread());
  if (const std::size_t count = cpus->cpus().size(); count < first_cpus->cpus().size()) {
    most_for_cpus = std::max<std::size_t>(count, 2) - 1;
  }
  if (const os::CpuMask *none = nullptr; process_cpus.compare_exchange_strong(none, cpus.get())) {
    std::ignore = cpus.release();
  }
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

bool start(void *(*body)(void *), void *argument) noexcept try {
  if (os::now_ns() < next_try_ns) {
    return false;
  }
  note_cpus();
  const bool has_started = os::start_thread(body, argument, stack_bytes);
  if (!has_started) {
    next_try_ns = os::now_ns() + tuning::thread_retry_time;
  }
  return has_started;
} catch (const std::bad_alloc &) {
  return false;
}

void init_this_thread(const char *name) noexcept {
  os::name_this_thread(name);
  process_cpus.load()->bind_this_thread();
}

} // namespace cpudev::scheduler::own_threads
