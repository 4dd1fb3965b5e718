#include "queue/command_trace.hpp"

#include "queue/queue.hpp"

namespace cpudev::queue {
namespace {

namespace trace = scheduler::trace;

constexpr std::uint32_t user_events = 1;
constinit std::atomic<std::uint32_t> last_queue{user_events};

/// In the order of Work's alternatives. A launch goes by its kernel's name.
constexpr std::array work_names{
    "marker", "", "loop", "host function", "graph", "copy", "fill", "rectangular copy", "prefetch"};
static_assert(work_names.size() == std::variant_size_v<Work>);

const char *name_of(const Command &command) noexcept {
  if (const auto *launch = std::get_if<program::Launch>(&command.work)) {
    return launch->kernel().name.c_str();
  }
  return command.role == Command::Role::user_event ? "user event"
                                                   : work_names[command.work.index()];
}

/// Slices on one track must nest, so commands that may overlap go on a track for each thread.
trace::Track track_of(const Command &command) noexcept {
  if (command.role == Command::Role::user_event) {
    return {user_events, trace::thread_number()};
  }
  const Queue &queue = *(command.replay != nullptr ? *command.replay : command).queue;
  const bool may_overlap = queue.is_out_of_order() || command.replay != nullptr;
  return {queue.trace_number(), may_overlap ? trace::thread_number() : 0};
}

std::uint64_t flow_number(const Edge &edge) noexcept {
  const std::uint64_t predecessor =
      std::uint64_t{edge.predecessor.index} << 32 | edge.predecessor.generation;
  return predecessor * 0x9e3779b97f4a7c15 + handle_id(*edge.successor);
}

} // namespace

std::uint32_t trace_queue(bool is_out_of_order) noexcept {
  const std::uint32_t number = last_queue.fetch_add(1, std::memory_order_relaxed) + 1;
  trace::add({.type = trace::Type::queue, .track = {number, 0}},
             is_out_of_order ? "out of order" : "in order");
  return number;
}

void trace_command(Command &command, std::uint64_t begin) noexcept {
  command.traced = {track_of(command), begin};
  trace::add({.type = trace::Type::command,
              .track = command.traced.track,
              .worker = trace::thread_number(),
              .begin = begin,
              .end = os::rough_ns(),
              .first = handle_id(command),
              .second = static_cast<std::uint64_t>(command.outcome.status())},
             name_of(command));
  for (const Edge *edge = command.first_predecessor(); edge != nullptr;
       edge = edge->next_predecessor.get()) {
    if (edge->link != Link::order) {
      trace::add({.type = trace::Type::flow_in,
                  .track = command.traced.track,
                  .begin = begin,
                  .first = flow_number(*edge)});
    }
  }
}

void trace_dependency(const Command &predecessor, const Edge &edge) noexcept {
  // A user event can complete before the platform, and so the trace, has started.
  if (edge.link != Link::order && predecessor.traced.begin != 0) {
    trace::add({.type = trace::Type::flow_out,
                .track = predecessor.traced.track,
                .begin = predecessor.traced.begin,
                .first = flow_number(edge)});
  }
}

} // namespace cpudev::queue
