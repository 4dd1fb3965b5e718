#include "scheduler/own_threads.hpp"

#include "os/affinity.hpp"
#include "os/clock.hpp"
#include "os/mutex.hpp"
#include "os/start_thread.hpp"
#include "os/thread.hpp"
#include "scheduler/helpers.hpp"
#include "scheduler/onetbb.hpp"
#include "scheduler/tuning.hpp"
#include "support/limits.hpp"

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

/// Each helper index has a thread of its own, so waking many takes no lock that they all share.
struct PoolThread {
  os::Mutex mutex;
  /// Set only after the thread has started, so that no caller relies on one that the system
  /// refuses.
  std::atomic<bool> exists{false};
  /// 1 if a call of serve() is due. An idle thread sleeps on it.
  std::atomic<std::uint32_t> is_requested{0};
  std::uint32_t spin_ns = 0;
};

constinit PoolThread thread_pool[limits::threads.most];
constinit std::uint32_t pool_size = 0;
constinit std::atomic<std::uint32_t> pool_used{0};

void *answer_requests(void *place) noexcept {
  init_this_thread("cpudev helper");
  PoolThread &self = *static_cast<PoolThread *>(place);
  std::unique_lock lock(self.mutex);
  // A thread whose user code has called oneTBB ends when idle, or tbb::finalize would fail.
  while (self.is_requested != 0 || !onetbb::knows_this_thread()) {
    const bool is_requested = self.is_requested.exchange(0) != 0;
    const std::uint32_t spin_ns = self.spin_ns;
    lock.unlock();
    if (is_requested) {
      serve(static_cast<std::uint32_t>(&self - thread_pool), spin_ns);
    } else {
      os::sleep_while(self.is_requested, 0);
    }
    lock.lock();
  }
  self.exists = false;
  return nullptr;
}

/// Needs the thread's mutex.
bool start_if_missing(std::uint32_t index) noexcept {
  PoolThread &thread = thread_pool[index];
  if (!thread.exists && index < std::min<std::size_t>(pool_size, most_for_cpus) &&
      start(answer_requests, &thread)) {
    thread.exists = true;
    for (std::uint32_t used = pool_used;
         used <= index && !pool_used.compare_exchange_weak(used, index + 1);) {
    }
  }
  return thread.exists;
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
  std::uninitialized_value_construct_n(thread_pool, std::max(pool_size, 1U));
  pool_size = most;
  pool_used = 0;
  next_try_ns = 0;
}

bool send_helper(std::uint32_t index, std::uint32_t spin_ns) noexcept {
  PoolThread &thread = thread_pool[index];
  {
    const std::scoped_lock lock(thread.mutex);
    if (!start_if_missing(index)) {
      return false;
    }
    thread.spin_ns = spin_ns;
    thread.is_requested = 1;
  }
  os::wake_one(thread.is_requested);
  return true;
}

bool has_thread(std::uint32_t index) noexcept { return thread_pool[index].exists; }
std::uint32_t indices_used() noexcept { return pool_used; }

bool reserve_helper() noexcept {
  for (std::uint32_t index = 0; index < pool_used; ++index) {
    if (has_thread(index)) {
      return true;
    }
  }
  const std::scoped_lock lock(thread_pool[0].mutex);
  return start_if_missing(0);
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
