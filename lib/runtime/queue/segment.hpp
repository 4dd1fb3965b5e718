#pragma once

#include "queue/work.hpp"

#include <atomic>
#include <optional>
#include <span>
#include <vector>

namespace cpudev::queue {

/// Recorded commands that can only run one after another, so a replay runs them as one.
class Segment {
public:
  explicit Segment(const scheduler::Team &team) noexcept : team_(&team) {}

  /// Makes room for the commands. Nothing that follows can fail.
  void reserve(std::size_t count);
  void append(Work &&work) noexcept;

  const scheduler::Team &team() const noexcept { return *team_; }
  Outcome run(const scheduler::Context &replay) const noexcept;

  /// Earlier segments, by position.
  std::vector<std::uint32_t> predecessors;
  std::uint32_t successor_count = 0;

private:
  /// A command reduced to a range. `range.fn` is null for a command that cannot run that way.
  struct Step {
    scheduler::Range range;
    std::optional<program::Launch::Run> launch;
  };

  /// The state that makes tiny commands cheap. One replay at a time uses it; overlapping replays
  /// take the ordinary path.
  struct FastPath {
    std::atomic<bool> is_in_use{false};
    std::vector<Step> steps;
    /// For each batch of commands, whether it was tiny in the last replay.
    std::vector<bool> was_tiny;
  };

  Outcome run_each(const scheduler::Context &context, std::size_t begin,
                   std::size_t end) const noexcept;

  Outcome run_batches(const scheduler::Context &context) const noexcept;
  static Outcome run_whole(std::span<Step> batch, const std::uint32_t *cancelled) noexcept;

  const scheduler::Team *team_;
  std::vector<Work> works_;
  std::unique_ptr<FastPath> fast_path_;
};

} // namespace cpudev::queue
