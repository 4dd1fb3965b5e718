#include "exec/backend.hpp"

#include "exec/board.hpp"
#include "exec/helpers.hpp"
#include "exec/own_threads.hpp"
#include "exec/watchdog.hpp"
#include "os/cache_line.hpp"
#include "os/fork.hpp"
#include "support/tsan.hpp"

#include <atomic>

namespace cpudev::exec {
namespace {

constinit const host::Machine *the_machine = nullptr;

/// oneTBB ends the process if it fails to start a worker. It starts them all at the first loan.
bool is_safe_to_borrow() noexcept try {
  enum class Room : std::uint8_t { unknown, ample, tight };
  constinit static std::atomic<Room> room{Room::unknown};
  if (room == Room::unknown) {
    room = the_machine->has_ample_room_for_threads() ? Room::ample : Room::tight;
  }
  return room == Room::ample;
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

bool send_for_helper(std::uint32_t spin_ns) noexcept {
  // oneTBB's workers do not survive a fork, and it does not know.
  const bool may_borrow =
      os::process_epoch() == 0 && onetbb::knows_this_thread() && is_safe_to_borrow();
  return (may_borrow && onetbb::borrow_worker(serve, spin_ns, thread_budget())) ||
         own_threads::send_helper(spin_ns);
}

} // namespace cpudev::exec
