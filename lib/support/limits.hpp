// The limits that docs/reference/limits.md lists.
#pragma once

#include "support/error.hpp"

#include <cstdint>

namespace cpudev::limits {

struct Limit {
  std::uint64_t most;
  const char *counted;

  void check(std::uint64_t value) const {
    if (value > most) [[unlikely]] {
      refuse(value);
    }
  }

  [[noreturn]] void refuse(std::uint64_t value) const {
    fail(CPUDEV_ERROR_LIMIT_EXCEEDED, value, " is past the limit of ", most, ' ', counted);
  }
};

inline constexpr Limit group_size{8192, "work-items in a group"};
inline constexpr Limit argument_bytes{64 << 10, "bytes of arguments"};
inline constexpr Limit local_memory{16 << 20, "bytes of local memory"};
inline constexpr Limit item_memory{1 << 30, "bytes of item memory"};
inline constexpr Limit stack_bytes{1 << 30, "bytes of kernel stack"};
inline constexpr Limit variable_bytes{1 << 30, "bytes of program-scope variables"};
inline constexpr Limit wait_list{1 << 20, "events in a wait list"};
inline constexpr Limit graph_commands{1 << 22, "commands in a graph"};
inline constexpr Limit live_objects{1 << 24, "live objects of one kind"};
inline constexpr Limit library_bytes{1 << 30, "bytes in a kernel library"};
inline constexpr Limit build_bytes{256 << 20, "bytes of input to a build"};
inline constexpr Limit build_inputs{1 << 16, "headers and objects in a build"};
inline constexpr Limit build_options{1 << 20, "bytes of build options"};
inline constexpr Limit threads{4096, "threads"};
inline constexpr Limit spin_us{1'000'000, "microseconds of spinning"};

/// Passing this is no error: further trace records are counted and dropped.
inline constexpr std::size_t trace_bytes = 64 << 20;

/// Passing this is no error: the rest of a build's log is dropped.
inline constexpr std::size_t log_bytes = 1 << 20;

} // namespace cpudev::limits
