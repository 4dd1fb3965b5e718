// Trace records, kept in memory until they are written out. Each thread appends to its own block.
#pragma once

#include "os/clock.hpp"

#include <cstdint>
#include <functional>
#include <string_view>

namespace cpudev::scheduler::trace {

enum class Type : std::uint8_t {
  /// A thread runs a loop, alone or as its leader. `first` is the count.
  loop,
  /// A thread runs items `first` up to `second` of a shared loop.
  chunk,
  /// A command runs. `first` is its event's handle and `second` its status.
  command,
  /// A dependency, numbered `first`, leaves or reaches the command that began at `begin`.
  flow_out,
  flow_in,
  /// A queue is made.
  queue,
};

/// Where a record is shown.
struct Track {
  /// 0 for the threads themselves; a queue's number otherwise.
  std::uint32_t queue = 0;
  std::uint32_t thread = 0;
};

/// Times are those of os::rough_ns().
struct Record {
  Type type;
  std::uint8_t name_size = 0;
  Track track;
  /// The thread that ran a command, which is shown there too.
  std::uint32_t worker = 0;
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  std::uint64_t first = 0;
  std::uint64_t second = 0;
};

/// Set before the first launch, and cleared in a forked child.
constinit inline bool is_on = false;

/// The calling thread's number, counted from 1.
std::uint32_t thread_number() noexcept;

/// Keeps a record, or counts it as dropped if the memory for traces is full.
void add(Record record, const char *name = nullptr) noexcept;

/// Adds a record of work that the calling thread began at `begin` and has just ended.
void add_work(Type type, const char *name, std::uint64_t begin, std::uint64_t first,
              std::uint64_t second = 0) noexcept;

/// Hands over the records added since the last call, and frees their memory. One thread at a time.
void drain(const std::function<void(const Record &, std::string_view name)> &take);

std::uint64_t dropped() noexcept;

} // namespace cpudev::scheduler::trace
