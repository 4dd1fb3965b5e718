#pragma once

#include "scheduler/trace.hpp"

#include <string>
#include <unordered_set>

namespace cpudev::queue {

/// One moment on both clocks.
struct Moment {
  std::uint64_t rough = os::rough_ns();
  std::uint64_t exact = os::now_ns();
};

/// Turns records into Chrome's trace-event JSON. The text of head(), any number of records and
/// tail() is a whole document.
class TraceJson {
public:
  /// Times are placed on the exact clock by their position between these two moments.
  TraceJson(Moment origin, Moment now) noexcept;

  static std::string head();
  void append(std::string &text, const scheduler::trace::Record &record, std::string_view name);
  static std::string tail(std::uint64_t dropped);

private:
  void append_event(std::string &text, const scheduler::trace::Record &record,
                    std::string_view name);
  std::uint64_t exact_ns(std::uint64_t rough) const noexcept;

  Moment origin_;
  /// Exact nanoseconds in 2^32 rough ones.
  std::uint64_t rate_;
  std::unordered_set<std::uint64_t> named_threads_;
};

} // namespace cpudev::queue
