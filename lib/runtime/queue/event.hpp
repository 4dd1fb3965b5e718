// What users do to a command through its event.
#pragma once

#include "queue/command.hpp"

namespace cpudev::queue {

Outcome cancellation() noexcept;
Outcome lost_to_fork() noexcept;

/// The command behind an event's handle. Throws for one recorded into a graph, which never runs.
Ref<Command> resolve_live_event(std::uint64_t id);

Ref<Command> make_user_event();

/// Completes a user event. False if it is complete already.
bool try_signal(Command &event, Outcome outcome) noexcept;

/// As try_signal(), but checks the request and throws.
void signal(Command &event, cpudev_status status, const char *message);

void cancel(Command &command) noexcept;

cpudev_event_state state_of(const Command &command) noexcept;
cpudev_event_times times_of(const Command &command);

} // namespace cpudev::queue
