// The tests of arithmetic and of launches.
#include "kernels.h"
#include "session.hpp"

#include <fmt/core.h>

namespace cli::peak {
namespace {

/// A power of two, so that fusing a multiply-add changes nothing. Half precision does not overflow.
constexpr float real_scale = 1.0F / 256;
constexpr std::uint32_t integer_scale = 3;

/// The final value of a chain, in a type with that many significant bits.
Answers real_answers(int bits) {
  double x = 1;
  for (int step = 0; step < PEAK_STEPS; ++step) {
    int exponent = 0;
    const double fraction = std::frexp(x + x * real_scale, &exponent);
    x = std::ldexp(std::nearbyint(std::ldexp(fraction, bits)), exponent - bits);
  }
  // The tolerance allows for the x87's extra bits, and is far less than one step.
  return Answers(x, 1e-4);
}

Answers integer_answers() {
  std::uint32_t x = 1;
  for (int step = 0; step < PEAK_STEPS; ++step) {
    x = x * integer_scale + integer_scale;
  }
  return Answers(x);
}

void test_arithmetic(Session &session, float scale, Answers answers) {
  for (const unsigned width : session.settings.widths) {
    const std::string name = fmt::format("{}_{}", session.section.name, width);
    if (!session.kernels.has(name)) {
      continue;
    }
    const Kernel kernel = session.kernels.get(name);
    session.add_row(fmt::format("width {}", width), [&](const Runner &runner) {
      const auto run = [&](std::uint64_t items) {
        const double seconds = runner.launch(kernel, items, scale, answers.blank(items));
        answers.verify(name);
        return seconds;
      };
      return session.measure({.run = run,
                              .amount = 2.0 * width * int{PEAK_CHAINS} * int{PEAK_STEPS},
                              .least_items = runner.threads(),
                              .busy_threads = runner.threads()});
    });
  }
}

} // namespace

void test_float(Session &session) { test_arithmetic(session, real_scale, real_answers(24)); }

void test_double(Session &session) { test_arithmetic(session, real_scale, real_answers(53)); }

void test_int(Session &session) { test_arithmetic(session, integer_scale, integer_answers()); }

void test_half(Session &session) {
  if (session.device.number(CPUDEV_DEVICE_INFO_NATIVE_VECTOR_WIDTH_HALF) == 0) {
    session.add_note("Not measured: this CPU has no half-precision arithmetic.");
  } else if (!session.kernels.has("half_1")) {
    session.add_note("Not measured: this program has no half-precision kernels for this CPU.");
  } else {
    test_arithmetic(session, real_scale, real_answers(11));
  }
}

void test_launch(Session &session) {
  const Kernel kernel = session.kernels.get("mark");
  Answers answers(1);
  const auto take = [&](const Runner &runner) {
    return session.measure({.run = [&](std::uint64_t launches) {
      double seconds = 0;
      for (std::uint64_t i = 0; i < launches; ++i) {
        seconds += runner.launch(kernel, runner.threads(), answers.blank(runner.threads()));
        answers.verify("mark");
      }
      return seconds;
    }});
  };
  session.add_row(start_latency_row, take, Clock::start_delay);
  session.add_row("round trip", take, Clock::wall);
}

} // namespace cli::peak
