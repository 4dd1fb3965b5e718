// The board, on which leaders show their jobs to threads that could help.
#pragma once

#include "scheduler/job.hpp"

#include <array>
#include <memory>

namespace cpudev::scheduler {

/// A launch beyond this many at once runs alone: by then the cores are busy anyway.
inline constexpr std::uint32_t board_size = 256;

/// A leader's place on the board.
class Posting {
public:
  struct Slot;

  /// Takes a free place. `threads` is the same in every call: the widest that any job can be.
  explicit Posting(std::uint32_t threads) noexcept;
  Posting(const Posting &) = delete;
  Posting &operator=(const Posting &) = delete;
  ~Posting();

  /// False if the board is full, or memory ran out.
  explicit operator bool() const noexcept { return slot_ != nullptr; }
  Job &job() const noexcept;

  /// Shows the job, once open, and how many helpers it can use.
  void announce(std::uint32_t helpers_wanted, const Beacon *beacon) const noexcept;

private:
  Slot *slot_ = nullptr;
};

/// The helpers that the jobs now on the board can use.
std::uint32_t helpers_wanted_by_jobs() noexcept;

/// For a forked child, in which no thread may join the parent's jobs.
void abandon_jobs() noexcept;

/// One thread's view of the board. Polling it reads only lines that change once a launch.
class BoardWatch {
public:
  /// A job announced since this watch last looked at its place. It may be over by now.
  Job *next_job() noexcept;
  bool has_news() const noexcept;

private:
  std::array<std::uint32_t, board_size> seen_{};
  std::uint32_t turn_ = 0;
};

/// A number that changes whenever a job is announced.
std::uint32_t announcements() noexcept;

/// The job announced under this beacon, if any. Check Job::belongs_to() after taking a lane.
Job *find_job(const Beacon &beacon) noexcept;

} // namespace cpudev::scheduler
