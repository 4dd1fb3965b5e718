// The launches that the simulation counts.
#pragma once

#include "machine.hpp"

#include <span>

namespace simulation {

struct Scenario {
  using Step = void (*)(std::uint32_t workers);

  const char *name;
  /// Whether threads get unequal shares or start at different times, and so have to steal.
  bool needs_steals;
  /// Makes one launch, and aborts if its result is wrong.
  Step launch;
  /// Precedes each launch, and is not counted.
  Step before = nullptr;
  /// Follows each launch, and is counted but not timed.
  Step after = nullptr;
};

extern const std::span<const Scenario> scenarios;

/// Means over a few launches.
struct Figures {
  Counts counts;
  std::uint64_t launch_ns;
};

// Each of these runs the machine, so a process can make one call.

Figures simulate(const Scenario &scenario, std::uint32_t workers);

/// Several threads make launches of random widths and kinds, and stall at random. Aborts if any
/// launch has a wrong result, or never ends.
void make_random_launches(std::uint32_t workers, std::uint32_t launches);

/// The machine refuses all but `threads` helpers of a wide launch. Aborts unless that many commands
/// can then run at once.
void use_every_thread(std::uint32_t workers, std::uint32_t threads);

} // namespace simulation
