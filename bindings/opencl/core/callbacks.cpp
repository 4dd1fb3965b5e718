#include "core/callbacks.hpp"

#include "os/start_thread.hpp"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <utility>

#include <pthread.h>
#include <unistd.h>

namespace cpudev::opencl {
namespace {

using Clock = std::chrono::steady_clock;

/// A callback that runs this long may be waiting for a later one, which then starts beside it.
constexpr std::chrono::milliseconds overtaking_time{10};
/// A waiter gives up if no callback returns for this long. With less, a preempted callback would
/// look blocked.
constexpr std::chrono::milliseconds full_timeout{100};
/// After it has given up, a waiter uses this timeout for `short_timeout_period`, since the
/// callbacks may need a lock that it holds at every wait.
constexpr std::chrono::milliseconds short_timeout{1};
constexpr std::chrono::seconds short_timeout_period{2};
constexpr std::uint32_t most_callback_threads = 4096;
constexpr std::size_t callback_stack_size = std::size_t{8} << 20;
/// A thread that has made calls ends after this long without one. Other libraries may count it as
/// a user until then, as oneTBB does.
constexpr std::chrono::milliseconds idle_time{20};

constinit thread_local bool is_callback_thread = false;

class CallbackThreads {
public:
  /// The set is never destroyed. A forked child gets a new one, and so none of its parent's calls.
  static inline constinit std::atomic<CallbackThreads *> current{nullptr};

  static CallbackThreads &get() {
    CallbackThreads *known = current.load();
    if (known == nullptr) {
      auto made = std::make_unique<CallbackThreads>();
      if (current.compare_exchange_strong(known, made.get())) {
        known = made.release();
      }
    }
    return *known;
  }

  void prepare() noexcept {
    const std::scoped_lock lock(mutex_);
    keep_one_spare();
  }

  /// Returns false if there is no thread.
  bool add(DeferredCall &call) noexcept {
    const std::scoped_lock lock(mutex_);
    keep_one_spare();
    if (threads_ == 0) {
      return false;
    }
    adopt(*call.tally);
    call.number = ++call.tally->due;
    call.next = nullptr;
    *std::exchange(end_, &call.next) = &call;
    if (leader_ == 0 || overtakers_ == 0) {
      has_work_.notify_one();
    }
    return true;
  }

  void await(CallbackTally &tally, std::uint64_t due) noexcept {
    std::unique_lock lock(mutex_);
    adopt(tally);
    const bool waits_in_full = Clock::now() >= tally.short_timeout_until;
    const auto timeout = waits_in_full ? full_timeout : short_timeout;
    for (std::uint64_t seen = tally.settled; seen < due; seen = tally.settled) {
      if (!has_returned_.wait_for(lock, timeout, [&] { return tally.settled != seen; })) {
        tally.settled = tally.given_up = tally.due;
        if (waits_in_full) {
          tally.short_timeout_until = Clock::now() + short_timeout_period;
        }
        return;
      }
    }
  }

private:
  // The callers of these three hold the mutex.
  void adopt(CallbackTally &tally) const noexcept {
    if (std::exchange(tally.owner, this) != this) {
      tally.settled = tally.given_up = tally.due;
    }
  }

  bool start_thread() noexcept {
    const auto body = [](void *self) -> void * {
      static_cast<CallbackThreads *>(self)->serve();
      return nullptr;
    };
    const bool has_started =
        threads_ < most_callback_threads && os::start_thread(body, this, callback_stack_size);
    threads_ += has_started ? 1 : 0;
    return has_started;
  }

  void keep_one_spare() noexcept {
    if (threads_ == busy_) {
      start_thread();
    }
  }

  void serve() noexcept {
    pthread_setname_np(pthread_self(), "cpudev callback");
    is_callback_thread = true;
    std::unique_lock lock(mutex_);
    for (bool is_used = false;;) {
      if (first_ == nullptr && !is_used) {
        has_work_.wait(lock);
      } else if (first_ == nullptr) {
        if (has_work_.wait_for(lock, idle_time) == std::cv_status::timeout && first_ == nullptr) {
          if (threads_ - busy_ > 1 || start_thread()) {
            break;
          }
          is_used = false; // Nothing can replace it, so it stays.
        }
      } else if (const auto turn = overtake_at_; leader_ != 0 && Clock::now() < turn) {
        ++overtakers_;
        has_work_.wait_until(lock, turn);
        --overtakers_;
      } else {
        lead(lock);
        is_used = true;
      }
    }
    --threads_;
  }

  /// Makes the call at the head of the queue.
  void lead(std::unique_lock<std::mutex> &lock) noexcept {
    DeferredCall &call = *std::exchange(first_, first_->next);
    if (first_ == nullptr) {
      end_ = &first_;
    } else if (overtakers_ == 0) {
      has_work_.notify_one();
    }
    const std::uint64_t number = leader_ = ++calls_;
    overtake_at_ = Clock::now() + overtaking_time;
    ++busy_;
    keep_one_spare();
    const std::shared_ptr<CallbackTally> tally = std::move(call.tally);
    const std::uint64_t number_in_tally = call.number;
    lock.unlock();
    call.function(call.argument);
    if (current != this) {
      _exit(0); // The callback forked, and the child has nothing to return to.
    }
    lock.lock();
    tally->settled += number_in_tally > tally->given_up ? 1 : 0;
    --busy_;
    leader_ = leader_ == number ? 0 : leader_;
    has_returned_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable has_returned_;
  DeferredCall *first_ = nullptr;
  DeferredCall **end_ = &first_;
  std::uint32_t threads_ = 0;
  std::uint32_t busy_ = 0;
  /// The number of threads that sleep until `overtake_at_`.
  std::uint32_t overtakers_ = 0;
  std::uint64_t calls_ = 0;
  /// The number of the latest call while it runs, and then zero.
  std::uint64_t leader_ = 0;
  Clock::time_point overtake_at_;
};

[[gnu::constructor]] void forget_callback_threads_in_children() {
  pthread_atfork(nullptr, nullptr, [] { CallbackThreads::current = nullptr; });
}

} // namespace

void prepare_for_callbacks() { CallbackThreads::get().prepare(); }

void defer(DeferredCall &call) noexcept {
  try {
    if (CallbackThreads::get().add(call)) {
      return;
    }
  } catch (const std::bad_alloc &) { // NOLINT(bugprone-empty-catch): as when there is no thread
  }
  call.function(call.argument);
}

void await_unsettled(const std::shared_ptr<CallbackTally> &tally, std::uint64_t due) noexcept {
  if (CallbackThreads *threads = CallbackThreads::current; threads && !is_callback_thread) {
    // A callback may release the context.
    threads->await(*std::shared_ptr(tally), due);
  }
}

} // namespace cpudev::opencl
