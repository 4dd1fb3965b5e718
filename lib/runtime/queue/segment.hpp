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
  /// The loop that a command comes down to. It has no function if there is none.
  struct Step {
    scheduler::Range range;
    std::optional<program::Launch::Run> launch;
  };

  /// What makes tiny commands cheap. One replay at a time uses it; any that overlap it do without.
  struct Shortcuts {
    std::atomic<bool> is_in_use{false};
    std::vector<Step> steps;
    /// For each batch of commands, whether all were over in a moment the last time.
    std::vector<bool> was_tiny;
  };

  Outcome run_each(const scheduler::Context &context, std::size_t begin,
                   std::size_t end) const noexcept;

  Outcome run_batches(const scheduler::Context &context) const noexcept;
  static Outcome run_whole(std::span<Step> batch, const std::uint32_t *cancelled) noexcept;

  const scheduler::Team *team_;
  std::vector<Work> works_;
  std::unique_ptr<Shortcuts> shortcuts_;
};

} // namespace cpudev::queue
