#include "queue/work.hpp"

#include "queue/graph.hpp"

namespace cpudev::queue {

Outcome HostCall::run(const scheduler::Context &context) const noexcept {
  const auto call_once = [](void *self, std::uint64_t, std::uint64_t) {
    const auto &call = *static_cast<const HostCall *>(self);
    current_user_call.may_wait = call.may_wait;
    return call.fn(call.user.get());
  };
  return scheduler::run(context, {call_once, const_cast<HostCall *>(this), 1});
}

Replay::Replay(Graph &owner, const Segment &part) noexcept
    : graph(Ref<Graph>::share(owner)), segment(&part) {}
Replay::Replay(Replay &&) noexcept = default;
Replay::~Replay() = default;

Outcome Replay::run(const scheduler::Context &context) const noexcept {
  return segment->run(context);
}

} // namespace cpudev::queue
