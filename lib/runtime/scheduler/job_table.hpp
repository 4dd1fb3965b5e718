// The job table, in which leaders publish their jobs for threads that could help.
#pragma once

#include "scheduler/job.hpp"

#include <array>
#include <memory>

namespace cpudev::scheduler {

/// When the table is full, a launch runs on its caller alone: the cores are busy by then anyway.
inline constexpr std::uint32_t job_table_size = 256;

/// A leader's hold on one slot of the table.
class JobEntry {
public:
  struct Slot;

  /// Takes a free slot. `threads` is the widest that any job can be, and the same in every call.
  explicit JobEntry(std::uint32_t threads) noexcept;
  JobEntry(const JobEntry &) = delete;
  JobEntry &operator=(const JobEntry &) = delete;
  ~JobEntry();

  /// False if the table is full, or memory ran out.
  explicit operator bool() const noexcept { return slot_ != nullptr; }
  Job &job() const noexcept;

  /// Publishes the job, which must be open, and how many helpers it can use.
  void announce(std::uint32_t helpers_wanted, const CompletionSignal *completion) const noexcept;

private:
  Slot *slot_ = nullptr;
};

/// The number of helpers that the jobs in the table can use.
std::uint32_t helpers_wanted_by_jobs() noexcept;

/// For a forked child, in which no thread may join the parent's jobs.
void abandon_jobs() noexcept;

/// Polls the table for one thread. It reads only cache lines that change once in a launch.
class JobPoller {
public:
  /// A job announced since this poller last read its slot. The job may have ended by now.
  Job *next_job() noexcept;
  bool has_new_job() const noexcept;
  /// Whether there is a later announcement in the slot of the job that next_job() gave.
  bool has_replaced_last_job() const noexcept;

private:
  std::array<std::uint32_t, job_table_size> seen_{};
  std::uint32_t turn_ = 0;
};

/// A number that changes whenever a job is announced.
std::uint32_t announcements() noexcept;

/// The job announced with this signal, if any. Check Job::belongs_to() after acquiring a deque.
Job *find_job(const CompletionSignal &completion) noexcept;

} // namespace cpudev::scheduler
