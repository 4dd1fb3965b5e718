// Work that a group's items do together: reductions, scans and histograms.
#include "suites/kernels/workload.hpp"

#include <numeric>

namespace {

void reduce(Job &job) {
  constexpr size_t n = 2'000'000;
  const size_t group = job.group_items(256);
  const auto in = random_values<float>(n, -1, 1);
  const auto out = job.output<float>((n + group - 1) / group);
  job.add_launch({{n}, {group}}, job.input(in), out, LocalBytes{group * sizeof(float)},
                 uint32_t{n});
  expect(job.result(out), 2e-5, [&](size_t g) {
    return std::accumulate(in.data() + g * group, in.data() + std::min(n, (g + 1) * group), 0.0);
  });
}

void dot_product(Job &job) {
  constexpr size_t n = 1'000'000, items = 32768;
  const size_t group = job.group_items(128), groups = items / group;
  const auto a = random_values<double>(n, -1, 1), b = random_values<double>(n, -1, 1);
  const auto out = job.output<double>(groups);
  job.add_launch({{groups * group}, {group}}, job.input(a), job.input(b), out,
                 LocalBytes{group * sizeof(double)}, uint64_t{n});
  std::vector<double> sums(groups);
  for (size_t i = 0; i < n; ++i) {
    sums[i / group % groups] += a[i] * b[i];
  }
  expect(job.result(out), 1e-10, [&](int g) { return sums[g]; });
}

void scan(Job &job) {
  const size_t group = job.group_items(256), n = job.scaled(1 << 20) / group * group;
  const auto in = random_values<int>(n, -1000, 1000);
  const auto out = job.output<int>(n);
  job.add_launch({{n}, {group}}, job.input(in), out, LocalBytes{group * sizeof(int)});
  int sum = 0;
  expect(job.result(out), 0, [&](int i) { return sum = in[i] + (i % group == 0 ? 0 : sum); });
}

void histogram(Job &job) {
  const int n = job.scaled(2'000'000);
  const auto data = random_values<uint8_t>(n, 0, 256);
  std::vector<uint32_t> bins(256);
  const auto out = job.output<uint32_t>(bins.size());
  job.add_copy(job.input(bins), out);
  job.add_launch({{16384}, {128}}, job.input(data), n, out);
  for (const uint8_t value : data) {
    ++bins[value];
  }
  expect(job.result(out), 0, [&](int bin) { return bins[bin]; });
}

} // namespace

std::span<const Workload> group_workloads() {
  static constexpr Workload workloads[] = {{"reduce", reduce, Assumes::nothing},
                                           {"dot_product", dot_product, Assumes::nothing},
                                           {"scan", scan},
                                           {"histogram", histogram, Assumes::nothing}};
  return workloads;
}
