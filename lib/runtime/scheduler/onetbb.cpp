#include "scheduler/onetbb.hpp"

#include "os/shared_object.hpp"
#include "os/thread.hpp"
#include "support/tsan.hpp"
#include "support/user_code.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <memory>
#include <utility>

namespace cpudev::scheduler::onetbb {
namespace {

namespace d1 = tbb::detail::d1;

/// The functions that oneTBB's own headers call. Every release of libtbb.so.12 exports them.
struct EntryPoints {
  const char *(*version)();
  std::size_t (*active_value)(int);
  d1::slot_id (*execution_slot)(const d1::execution_data *);
  void (*initialize)(d1::task_arena_base &);
  void (*terminate)(d1::task_arena_base &);
  void (*enqueue)(d1::task &, d1::task_arena_base *);
};

/// All null if the host has no oneTBB.
constinit EntryPoints entry{};

/// After an exception, oneTBB may be stuck in the middle of its start-up, and hang the next caller.
constinit std::atomic<bool> has_thrown{false};

constinit thread_local bool is_borrowed = false;

EntryPoints look_up_entry_points() {
  void *library = os::pin_if_loaded("libtbb.so.12");
  EntryPoints found{};
  const auto look_up = [&]<class Function>(Function *&function, const char *name) {
    function = reinterpret_cast<Function *>(os::find_symbol(library, name));
    return function != nullptr;
  };
  const bool is_whole =
      library != nullptr && look_up(found.version, "TBB_runtime_version") &&
      look_up(found.active_value, "_ZN3tbb6detail2r127global_control_active_valueEi") &&
      look_up(found.execution_slot,
              "_ZN3tbb6detail2r114execution_slotEPKNS0_2d114execution_dataE") &&
      look_up(found.initialize, "_ZN3tbb6detail2r110initializeERNS0_2d115task_arena_baseE") &&
      look_up(found.terminate, "_ZN3tbb6detail2r19terminateERNS0_2d115task_arena_baseE") &&
      look_up(found.enqueue, "_ZN3tbb6detail2r17enqueueERNS0_2d14taskEPNS2_15task_arena_baseE");
  return is_whole ? found : EntryPoints{};
}

std::uint32_t thread_limit() {
  return static_cast<std::uint32_t>(
      entry.active_value(tbb::global_control::max_allowed_parallelism));
}

/// oneTBB keeps an arena until its tasks are done, so we release ours at once. tbb::finalize fails
/// while an arena is held.
class Arena : public d1::task_arena_base {
public:
  explicit Arena(std::uint32_t threads)
      : task_arena_base(static_cast<int>(threads), 1, priority::normal) {
    entry.initialize(*this);
  }
  Arena(const Arena &) = delete;
  Arena &operator=(const Arena &) = delete;
  ~Arena() { entry.terminate(*this); }
};

/// Set by the worker that runs the task, or by the borrower to withdraw it, whichever is first.
using Claim = std::shared_ptr<std::atomic<bool>>;

class WorkerTask final : public d1::task {
public:
  WorkerTask(Serve serve, std::uint32_t index, std::uint32_t spin_ns, Claim claim) noexcept
      : serve_(serve), index_(index), spin_ns_(spin_ns), claim_(std::move(claim)) {}

  task *execute(d1::execution_data &) override {
    tsan::acquire(this);
    const std::unique_ptr<WorkerTask> self(this);
    if (!claim_->exchange(true)) {
      const bool was_borrowed = std::exchange(is_borrowed, true);
      serve_(index_, spin_ns_);
      is_borrowed = was_borrowed;
    }
    return nullptr;
  }

  /// The borrower relies on the call, so a cancelled task runs too.
  task *cancel(d1::execution_data &data) override { return execute(data); }

private:
  Serve serve_;
  std::uint32_t index_;
  std::uint32_t spin_ns_;
  Claim claim_;
};

/// At exit, oneTBB cleans up after the exiting thread as if it were a thread of the host, and
/// release 2021.8 crashes if it is a worker. The handler registered here runs first, and clears
/// oneTBB's thread-local record of the worker.
void let_user_code_exit() noexcept {
  constinit static std::atomic<bool> is_done{false};
  if (!is_done.exchange(true)) {
    std::atexit([] {
      if (current_user_call.active) {
        os::clear_thread_data(knows_this_thread);
      }
    });
  }
}

} // namespace

std::optional<Settings> find() {
  entry = has_thrown ? EntryPoints{} : look_up_entry_points();
  if (entry.version == nullptr) {
    return std::nullopt;
  }
  let_user_code_exit();
  try {
    return Settings{thread_limit(), entry.active_value(tbb::global_control::thread_stack_size)};
  } catch (const std::exception &) {
    has_thrown = true;
    throw;
  }
}

const char *version() noexcept { return entry.version != nullptr ? entry.version() : "none"; }

bool knows_this_thread() noexcept {
  return entry.version != nullptr && entry.execution_slot(nullptr) != d1::no_slot;
}

bool borrow_worker(Serve serve, std::uint32_t index, std::uint32_t spin_ns,
                   std::uint32_t threads) noexcept {
  if (has_thrown) {
    return false;
  }
  Claim claim;
  try {
    // Asking for more workers than oneTBB allows would make it print a warning.
    threads = std::min(threads, thread_limit());
    if (threads < 2) {
      return false;
    }
    // A borrowed worker is in an arena of ours already, unless user code has entered another.
    std::optional<Arena> arena;
    if (!is_borrowed || current_user_call.active) {
      arena.emplace(threads);
    }
    claim = std::make_shared<std::atomic<bool>>(false);
    auto *work = new WorkerTask(serve, index, spin_ns, claim);
    tsan::release(work);
    entry.enqueue(*work, arena ? &*arena : nullptr);
    return true;
  } catch (const std::exception &) {
    // The task may be in the arena although a worker failed to start.
    has_thrown = true;
    return claim && claim->exchange(true);
  }
}

} // namespace cpudev::scheduler::onetbb
