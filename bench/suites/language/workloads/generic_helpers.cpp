// Helpers that take generic pointers.
#include "suites/language/workloads.hpp"

void generic_helpers(Job &job) {
  constexpr size_t items = 1 << 20, group = 256, taps = 9;
  const auto in = random_values<float>(items + taps - 1, -1, 1);
  const auto weights = random_values<float>(taps, -1, 1);
  const auto out = job.output<float>(items);
  job.add_launch({{items}, {group}}, job.input(in), job.input(weights), out);
  expect(job.result(out), 2e-5, [&](size_t i) {
    double sum = 0;
    for (size_t tap = 0; tap < taps; ++tap) {
      sum += double{in[i + tap]} * (weights[tap] + in[i + tap]);
    }
    return sum;
  });
}
