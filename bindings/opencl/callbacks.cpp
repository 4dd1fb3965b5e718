#include "callbacks.hpp"

#include "os/start_thread.hpp"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <utility>

#include <pthread.h>

namespace cpudev::opencl {
namespace {

using Clock = std::chrono::steady_clock;

/// A callback that runs this long may be waiting for a later one, which then starts beside it.
constexpr std::chrono::milliseconds overtaking_time{10};
/// Lower, and a preempted callback looks blocked. A context loses this time once at most.
constexpr std::chrono::milliseconds waiters_patience{100};
constexpr std::uint32_t most_callback_threads = 1024;
constexpr std::size_t callback_stack_size = std::size_t{8} << 20;
/// One to make calls, and one to overtake it.
constexpr std::uint32_t resident_callback_threads = 2;

constinit thread_local bool is_callback_thread = false;

void make_call(DeferredCall &call) noexcept {
  const std::shared_ptr<CallbackTally> tally = std::move(call.tally);
  call.function(call.argument);
  ++tally->done;
}

class CallbackThreads {
public:
  /// Never destroyed. A forked child gets new ones, and so none of its parent's calls.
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

  /// False if there is no thread.
  bool add(DeferredCall &call) noexcept {
    const std::scoped_lock lock(mutex_);
    keep_one_spare();
    if (threads_ == 0) {
      return false;
    }
    call.next = nullptr;
    *std::exchange(end_, &call.next) = &call;
    if (leader_ == 0 || overtakers_ == 0) {
      has_work_.notify_one();
    }
    return true;
  }

  void await(CallbackTally &tally, std::uint64_t due) noexcept {
    std::unique_lock lock(mutex_);
    if (!has_returned_.wait_for(lock, waiters_patience, [&] { return tally.done >= due; })) {
      tally.has_blocked = true;
    }
  }

private:
  /// Needs the mutex.
  void keep_one_spare() noexcept {
    const auto body = [](void *self) -> void * {
      static_cast<CallbackThreads *>(self)->serve();
      return nullptr;
    };
    if (threads_ == busy_ && threads_ < most_callback_threads &&
        os::start_thread(body, this, callback_stack_size)) {
      ++threads_;
    }
  }

  void serve() noexcept {
    pthread_setname_np(pthread_self(), "cpudev callback");
    is_callback_thread = true;
    std::unique_lock lock(mutex_);
    while (first_ != nullptr || threads_ - busy_ <= resident_callback_threads) {
      if (first_ == nullptr) {
        has_work_.wait(lock);
      } else if (const auto turn = overtake_at_; leader_ != 0 && Clock::now() < turn) {
        ++overtakers_;
        has_work_.wait_until(lock, turn);
        --overtakers_;
      } else if (!lead(lock)) {
        return;
      }
    }
    --threads_;
  }

  /// Makes the first call of the line. False in the child of a callback that forked.
  bool lead(std::unique_lock<std::mutex> &lock) noexcept {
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
    lock.unlock();
    make_call(call);
    if (current != this) {
      return false;
    }
    lock.lock();
    --busy_;
    leader_ = leader_ == number ? 0 : leader_;
    has_returned_.notify_all();
    return true;
  }

  std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable has_returned_;
  DeferredCall *first_ = nullptr;
  DeferredCall **end_ = &first_;
  std::uint32_t threads_ = 0;
  std::uint32_t busy_ = 0;
  /// Threads that sleep until `overtake_at_`.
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
  ++call.tally->due;
  try {
    if (CallbackThreads::get().add(call)) {
      return;
    }
  } catch (const std::bad_alloc &) { // NOLINT(bugprone-empty-catch): as when there is no thread
  }
  make_call(call);
}

void await_callbacks(const std::shared_ptr<CallbackTally> &tally) noexcept {
  const std::uint64_t due = tally->due;
  if (tally->done >= due || tally->has_blocked || is_callback_thread) [[likely]] {
    return;
  }
  if (CallbackThreads *threads = CallbackThreads::current) {
    // A callback may release the context.
    threads->await(*std::shared_ptr(tally), due);
  }
}

} // namespace cpudev::opencl
