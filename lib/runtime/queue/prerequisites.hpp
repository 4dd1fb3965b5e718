#pragma once

#include "queue/command.hpp"

#include <algorithm>

#include <memory_resource>
#include <vector>

namespace cpudev::queue {

/// A command and all that must still run before it, in an order in which they can run. Finding them
/// takes linear time and constant stack.
class Prerequisites {
public:
  /// If memory runs out, it lists only some: helpers then run the rest.
  explicit Prerequisites(Command &target) noexcept;

  /// A position in the order.
  class Cursor {
  public:
    /// Moves to the next command and returns it, or an empty reference past the end.
    WeakRef<Command> advance() noexcept {
      return ++position_ < list_.entries_.size() ? list_.entries_[position_].command
                                                 : WeakRef<Command>{};
    }

  private:
    friend Prerequisites;
    Cursor(const Prerequisites &list, std::size_t position) noexcept
        : list_(list), position_(position) {}

    const Prerequisites &list_;
    std::size_t position_;
  };

  /// Calls `take` on the first few commands that might be ready, until it returns true. `take`
  /// advances the cursor past each command that it completes.
  template <class Take> bool offer(Take take) noexcept {
    bool is_previous_pending = false;
    for (std::size_t position = first_; position < std::min(entries_.size(), first_ + window);
         ++position) {
      const Entry entry = entries_[position];
      // Reading the later commands of a chain would pull them from the cache of the core about to
      // run them.
      if (is_previous_pending && entry.follows_previous) {
        continue;
      }
      const Ref<Command> command = pending(entry.command);
      is_previous_pending = static_cast<bool>(command);
      if (!command) {
        remove(position, position + 1);
      } else if (Cursor cursor(*this, position); take(*command, cursor)) {
        remove(position, cursor.position_);
        return true;
      }
    }
    return false;
  }

  /// The first command that was pending at the last offer, if it still is.
  Ref<Command> oldest() const noexcept {
    return first_ < entries_.size() ? Ref<Command>::upgrade(entries_[first_].command)
                                    : Ref<Command>();
  }

private:
  static constexpr std::size_t window = 256;

  struct Entry {
    WeakRef<Command> command;
    bool follows_previous;
  };

  static Ref<Command> pending(WeakRef<Command> weak) noexcept;
  void collect(Command &target);
  void remove(std::size_t begin, std::size_t end) noexcept;

  // Enough that waiting for a graph of a few dozen branches allocates nothing.
  std::array<std::byte, 8192> buffer_;
  std::pmr::monotonic_buffer_resource memory_{buffer_.data(), buffer_.size(),
                                              std::pmr::new_delete_resource()};
  std::pmr::vector<Entry> entries_{&memory_};
  std::size_t first_ = 0;
};

} // namespace cpudev::queue
