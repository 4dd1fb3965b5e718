// The tests, and what each is given to work with.
#pragma once

#include "runner.hpp"
#include "screen.hpp"

namespace cli::peak {

struct Settings {
  Clock clock = Clock::wall;
  /// For each figure.
  double seconds = 0.1;
  std::vector<unsigned> widths = {1, 2, 4, 8, 16, 32};
  /// The most memory that a test goes through.
  std::uint64_t bytes = 0;
};

/// One test on one device.
struct Session {
  const Device &device;
  const Kernels &kernels;
  const Settings &settings;
  Screen &screen;
  /// Leads the progress line.
  std::string stage;
  Section section;

  std::uint32_t threads() const { return device.number(CPUDEV_DEVICE_INFO_MAX_COMPUTE_UNITS); }

  Figure measure(const Work &work) const { return peak::measure(work, settings.seconds); }

  /// Measures with one thread, and then with all. `take` gives none where it does not apply.
  void add_row(const std::string &name,
               const std::function<std::optional<Figure>(const Runner &)> &take,
               std::optional<Clock> clock = {});

  void add_note(const std::string &text);
};

void test_float(Session &session);
void test_double(Session &session);
void test_half(Session &session);
void test_int(Session &session);
void test_launch(Session &session);

void test_memory(Session &session);
void test_cache(Session &session);
void test_transfer(Session &session);

} // namespace cli::peak
