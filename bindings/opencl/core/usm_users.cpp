#include "core/usm_users.hpp"

#include "core/event.hpp"
#include "os/fork_guard.hpp"

#include <span>

namespace cpudev::opencl {
namespace {

constexpr size_t fewest_users_to_sweep = 16;

Event::Native another_reference(cpudev_event event) noexcept {
  Event::Native reference;
  cpudev_event_retain(event);
  *reference.out() = event;
  return reference;
}

bool has_ended(cpudev_event event) noexcept {
  cpudev_event_state state = CPUDEV_EVENT_COMPLETE;
  cpudev_event_poll(event, &state);
  return state >= CPUDEV_EVENT_COMPLETE;
}

} // namespace

void UsmUsers::add(cpudev_event command, const Uses &uses) noexcept {
  try {
    const os::ForkSafeLock lock(mutex_);
    if (users_.size() >= next_sweep_) {
      forget_complete();
    }
    for (const UsmUse &use : std::span(uses.data(), uses.size())) {
      users_.push_back({another_reference(command), use});
    }
  } catch (const std::bad_alloc &) {
    cpudev_event_wait(command);
  }
}

void UsmUsers::wait_for_users_of(const AllocationInfo &allocation) {
  std::vector<NativeEvent> awaited;
  {
    const os::ForkSafeLock lock(mutex_);
    forget_complete();
    for (const auto &[command, use] : users_) {
      if ((use.types & usm_types_of(allocation.type)) != 0 ||
          address_of(use.address) - address_of(allocation.base) < allocation.size) {
        awaited.push_back(another_reference(command));
      }
    }
  }
  for (const NativeEvent &command : awaited) {
    // A command that failed has ended too.
    require_may_block(cpudev_event_wait(command) != CPUDEV_ERROR_WAIT_FORBIDDEN ||
                      has_ended(command));
  }
}

void UsmUsers::forget_complete() noexcept {
  std::erase_if(users_, [](const User &user) { return has_ended(user.command); });
  next_sweep_ = std::max(fewest_users_to_sweep, 2 * users_.size());
}

} // namespace cpudev::opencl
