// Half precision and floating-point atomics. The inputs are small integers, so every sum is exact.
#include "suites/language/workloads.hpp"

#include <bit>

namespace {

std::vector<uint16_t> bits_of_halves(const std::vector<int> &values) {
  std::vector<uint16_t> bits;
  bits.reserve(values.size());
  for (const int value : values) {
    bits.push_back(std::bit_cast<uint16_t>(static_cast<_Float16>(value)));
  }
  return bits;
}

} // namespace

void half_product(Job &job) {
  constexpr int n = 256;
  constexpr size_t elements = size_t{n} * n;
  const auto a = random_values<int>(elements, -3, 3), b = random_values<int>(elements, -3, 3);
  const auto c = job.output<uint16_t>(elements);
  job.add_launch({{n, n}, {64, 4}}, job.input(bits_of_halves(a)), job.input(bits_of_halves(b)), c,
                 n);
  std::vector<int> product(elements);
  for (int i = 0; i < n * n; ++i) {
    for (int k = 0; k < n; ++k) {
      product[i] += a[i / n * n + k] * b[k * n + i % n];
    }
  }
  const auto expected = bits_of_halves(product);
  expect(job.result(c), 0, [&](int i) { return expected[i]; });
}

void float_histogram(Job &job) {
  constexpr size_t samples = 1 << 20, bin_count = 256;
  const auto bins = random_values<uint8_t>(samples, 0, bin_count);
  const auto whole_weights = random_values<int>(samples, 1, 9);
  const std::vector<float> weights(whole_weights.begin(), whole_weights.end());
  std::vector<float> expected(bin_count);
  const auto totals = job.output<float>(bin_count);
  job.add_copy(job.input(expected), totals);
  job.add_launch({{samples}, {256}}, job.input(bins), job.input(weights), totals);
  for (size_t i = 0; i < samples; ++i) {
    expected[bins[i]] += weights[i];
  }
  expect(job.result(totals), 0, [&](int i) { return expected[i]; });
}
