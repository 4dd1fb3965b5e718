// The scheduler's own sources, as in a process that has no oneTBB.
#include "os/affinity.cpp"
#include "scheduler/call.cpp"
#include "scheduler/deque_tree.cpp"
#include "scheduler/helpers.cpp"
#include "scheduler/job.cpp"
#include "scheduler/job_table.cpp"
#include "scheduler/own_threads.cpp"
#include "scheduler/placement.cpp"
#include "scheduler/range.cpp"
#include "scheduler/reduction.cpp"
#include "scheduler/task.cpp"
#include "scheduler/watchdog.cpp"

// Every thread may run on CPU 0. One attempt in eight to move a thread elsewhere fails.
int sched_getaffinity(pid_t, std::size_t size, cpu_set_t *cpus) noexcept {
  CPU_ZERO_S(size, cpus);
  CPU_SET_S(0, size, cpus);
  return 0;
}

int sched_setaffinity(pid_t, std::size_t size, const cpu_set_t *cpus) noexcept {
  errno = EINVAL;
  return CPU_ISSET_S(0, size, cpus) || simulation::random_below(8) != 0 ? 0 : -1;
}

namespace cpudev {

void os::name_this_thread(const char *) noexcept {}

namespace scheduler {

bool onetbb::knows_this_thread() noexcept { return false; }

bool dispatch_helper(std::uint32_t index, std::uint32_t spin_ns) noexcept {
  return own_threads::send_helper(index, spin_ns);
}

void trace::add_work(Type, const char *, std::uint64_t, std::uint64_t, std::uint64_t) noexcept {}

} // namespace scheduler
} // namespace cpudev
