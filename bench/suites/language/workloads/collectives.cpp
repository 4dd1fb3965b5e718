// Sub-group and work-group functions. The kernels require sub-groups of 16.
#include "suites/language/workloads.hpp"

#include <numeric>

namespace {

constexpr size_t items = 1 << 20, group = 256, sub_group = 16;

void scan_in_runs(Job &job, size_t run) {
  const auto in = random_values<int>(items, -1000, 1000);
  const auto out = job.output<int>(items);
  job.add_launch({{items}, {group}}, job.input(in), out);
  int sum = 0;
  expect(job.result(out), 0, [&](int i) { return sum = in[i] + (i % run == 0 ? 0 : sum); });
}

void sum_runs(Job &job, size_t run) {
  const auto in = random_values<float>(items, -1, 1);
  const auto out = job.output<float>(items / run);
  job.add_launch({{items}, {group}}, job.input(in), out);
  expect(job.result(out), 2e-5, [&](size_t i) {
    return std::accumulate(in.data() + i * run, in.data() + (i + 1) * run, 0.0);
  });
}

} // namespace

void group_reduce(Job &job) { sum_runs(job, group); }
void group_scan(Job &job) { scan_in_runs(job, group); }
void subgroup_reduce(Job &job) { sum_runs(job, sub_group); }
void subgroup_scan(Job &job) { scan_in_runs(job, sub_group); }

void shuffle_transpose(Job &job) {
  constexpr size_t tile = sub_group * sub_group;
  const auto in = random_values<float>(items, -1, 1);
  const auto out = job.output<float>(items);
  job.add_launch({{items / sub_group}, {64}}, job.input(in), out);
  expect(job.result(out), 0, [&](size_t i) {
    return in[i / tile * tile + i % sub_group * sub_group + i % tile / sub_group];
  });
}
