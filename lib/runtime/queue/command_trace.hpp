// What a trace shows of queues and commands. Call these only while tracing is on.
#pragma once

#include "scheduler/trace.hpp"

namespace cpudev::queue {

struct Command;
struct Edge;

/// Gives a new queue its number.
std::uint32_t trace_queue(bool is_out_of_order) noexcept;

/// For a command that has just run, having begun at `begin`, and still holds its work.
void trace_command(Command &command, std::uint64_t begin) noexcept;

/// For an edge whose predecessor is complete.
void trace_dependency(const Command &predecessor, const Edge &edge) noexcept;

} // namespace cpudev::queue
