// The kinds of work that a command can run.
#pragma once

#include "device/transfer.hpp"
#include "device/transfer_rect.hpp"
#include "program/launch.hpp"

#include <cpudev/command.h>

#include <variant>

namespace cpudev::queue {

class Graph;
class Segment;

struct Nothing {
  Outcome run(const scheduler::Context &) const noexcept { return {}; }
};

struct Loop {
  cpudev_range_fn fn;
  UserData user;
  std::uint64_t count;
  std::uint64_t grain;

  scheduler::Range range() const noexcept { return {fn, user.get(), count, grain}; }
  Outcome run(const scheduler::Context &context) const noexcept {
    return scheduler::run(context, range());
  }
};

struct HostCall {
  cpudev_host_fn fn;
  UserData user;
  bool may_wait = false;

  Outcome run(const scheduler::Context &context) const noexcept;
};

/// A part of a graph's replay.
struct Replay {
  Ref<Graph> graph;
  const Segment *segment;

  // Out of line, because a graph in turn holds Work.
  Replay(Graph &owner, const Segment &part) noexcept;
  Replay(Replay &&) noexcept;
  ~Replay();

  Outcome run(const scheduler::Context &context) const noexcept;
};

using Work = std::variant<Nothing, program::Launch, Loop, HostCall, Replay, device::Copy,
                          device::Fill, device::RectCopy, device::Prefetch>;

// NOLINTNEXTLINE(bugprone-exception-escape): a Work is never valueless
inline Outcome run(const Work &work, const scheduler::Context &context) noexcept {
  return std::visit([&](const auto &part) { return part.run(context); }, work);
}

} // namespace cpudev::queue
