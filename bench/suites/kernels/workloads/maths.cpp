// Floating-point arithmetic and transcendental functions.
#include "suites/kernels/workload.hpp"

namespace {

void polynomial(Job &job) {
  constexpr int n = 1 << 19, count = 64;
  const auto x = random_values<float>(n, -0.9, 0.9);
  const auto coefficients = random_values<float>(count, -1, 1);
  const auto out = job.output<float>(n);
  job.add_launch({{n}}, job.input(x), job.input(coefficients), count, out);
  std::vector<float> sums(n);
  for (const float coefficient : coefficients) {
    for (int i = 0; i < n; ++i) {
      sums[i] = sums[i] * x[i] + coefficient;
    }
  }
  expect(job.result(out), 1e-5, [&](int i) { return sums[i]; });
}

int escape_count(float cx, float cy, int limit) {
  int count = 0;
  for (float x = 0, y = 0; x * x + y * y <= 4 && count < limit; ++count) {
    const float next = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next;
  }
  return count;
}

void mandelbrot(Job &job) {
  constexpr int width = 700, height = 500, limit = 256;
  constexpr float left = -2.25F, top = -1.25F, step = 5.0F / 1024;
  const auto out = job.output<int>(size_t{width} * height);
  job.add_launch({{width, height}, {16, 16}}, out, width, height, left, top, step, limit);

  // A runtime may fuse a multiplication and an addition. That changes the count of a few points at
  // the set's edge, where it is chaotic, but never of one that escapes early.
  const auto counts = job.result(out);
  int chaotic_left = width * height / 200;
  expect(counts, 0, [&](int i) {
    const int column = i % width, row = i / width;
    const int count = escape_count(left + static_cast<float>(column) * step,
                                   top + static_cast<float>(row) * step, limit);
    const bool excused = counts[i] != count && std::min(counts[i], count) > 16;
    return excused && chaotic_left-- > 0 ? counts[i] : count;
  });
}

void sin_exp(Job &job) {
  constexpr int n = 1 << 21;
  constexpr float frequency = 6.25F, decay = 0.3F;
  const auto t = random_values<float>(n, 0, 10);
  const auto out = job.output<float>(n);
  job.add_launch({{n}}, job.input(t), out, frequency, decay);
  expect(job.result(out), 1e-6,
         [&](int i) { return std::sin(frequency * t[i]) * std::exp(-decay * t[i]); });
}

void black_scholes(Job &job) {
  constexpr int n = 500'000;
  constexpr float rate = 0.02F, volatility = 0.3F;
  const auto price = random_values<float>(n, 5, 30), strike = random_values<float>(n, 1, 100);
  const auto years = random_values<float>(n, 0.25, 10);
  const auto call = job.output<float>(n), put = job.output<float>(n);
  job.add_launch({{n}, {128}}, job.input(price), job.input(strike), job.input(years), call, put,
                 rate, volatility, n);

  const auto normal_cdf = [](float d) { return std::erfc(-d / std::sqrt(2.0F)) / 2; };
  std::vector<float> puts(n);
  expect(job.result(call), 1e-4, [&](int i) {
    const float spread = volatility * std::sqrt(years[i]);
    const float discounted = strike[i] * std::exp(-rate * years[i]);
    const float d = std::log(price[i] / discounted) / spread + spread / 2;
    const float value = price[i] * normal_cdf(d) - discounted * normal_cdf(d - spread);
    puts[i] = value + discounted - price[i];
    return value;
  });
  expect(job.result(put), 1e-4, [&](int i) { return puts[i]; });
}

void nbody(Job &job) {
  constexpr size_t n = 2048;
  constexpr float softening = 0.01F;
  const auto bodies = random_values<float>(4 * n, 0, 1);
  const auto out = job.output<float>(4 * n);
  job.add_launch({{n}, {64}}, job.input(bodies), out, int{n}, softening);

  std::vector<double> sums(4 * n);
  for (size_t i = 0; i < 4 * n; i += 4) {
    for (size_t j = 0; j < 4 * n; j += 4) {
      const float d[] = {bodies[j] - bodies[i], bodies[j + 1] - bodies[i + 1],
                         bodies[j + 2] - bodies[i + 2]};
      const float square = d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + softening;
      const float pull = bodies[j + 3] / (square * std::sqrt(square));
      for (size_t axis = 0; axis < 3; ++axis) {
        sums[i + axis] += d[axis] * pull;
      }
    }
  }
  // The sums reach about 3000, in 2048 steps that each round.
  expect(job.result(out), 0.02, [&](int i) { return sums[i]; });
}

} // namespace

std::span<const Workload> maths_workloads() {
  static constexpr Workload workloads[] = {{"polynomial", polynomial},
                                           {"mandelbrot", mandelbrot, Assumes::nothing},
                                           {"sin_exp", sin_exp},
                                           {"black_scholes", black_scholes, Assumes::nothing},
                                           {"nbody", nbody}};
  return workloads;
}
