#include "scheduler/backend.hpp"

#include "host/system.hpp"
#include "os/cache_line.hpp"
#include "os/fork.hpp"
#include "scheduler/helpers.hpp"
#include "scheduler/job_table.hpp"
#include "scheduler/own_threads.hpp"
#include "scheduler/watchdog.hpp"
#include "support/tsan.hpp"

#include <atomic>

namespace cpudev::scheduler {
namespace {

constinit const host::Machine *the_machine = nullptr;

/// oneTBB's workers do not survive a fork, even one from before this library was loaded, and oneTBB
/// does not notice. It also ends the process if it fails to start a worker, and it starts them all
/// when the first is borrowed.
bool is_safe_to_borrow() noexcept try {
  enum class Verdict : std::uint8_t { unknown, safe, unsafe };
  constinit static std::atomic<Verdict> verdict{Verdict::unknown};
  if (verdict == Verdict::unknown) {
    const bool is_safe =
        !host::is_forked_child(os::system_files()) && the_machine->has_ample_room_for_threads();
    verdict = is_safe ? Verdict::safe : Verdict::unsafe;
  }
  return verdict == Verdict::safe && os::process_epoch() == 0;
} catch (const std::exception &) {
  return false;
}

void set_budgets(const host::Machine &machine, bool may_start_threads) noexcept {
  const std::uint32_t helpers = may_start_threads ? machine.helpers : 0;
  reset_helpers(may_start_threads ? machine.launch_threads : 1, helpers);
  own_threads::reset(helpers);
  watchdog::reset(may_start_threads && machine.has_spare_thread);
}

/// The parent's threads are gone, and their work must not run here.
void start_afresh_in_child() {
  forget_tasks();
  abandon_jobs();
  own_threads::forget_cpus();
  // ThreadSanitizer ends a child that starts a thread, if the parent had several.
  set_budgets(*the_machine, !tsan::is_watching());
}

} // namespace

void start(const host::Machine &machine, const std::optional<onetbb::Settings> &of_onetbb) {
  own_threads::configure(of_onetbb ? of_onetbb->stack_size : 0);
  os::in_forked_child(start_afresh_in_child);
  the_machine = &machine;
  os::detect_write_prefetch();
  set_budgets(machine, true);
}

bool dispatch_helper(std::uint32_t index, std::uint32_t spin_ns) noexcept {
  const bool may_borrow = onetbb::knows_this_thread() && is_safe_to_borrow();
  return (may_borrow && onetbb::borrow_worker(serve, index, spin_ns, thread_budget())) ||
         own_threads::send_helper(index, spin_ns);
}

} // namespace cpudev::scheduler
