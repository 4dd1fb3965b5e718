// A workload gives the kernel of its name its input and range, and checks what comes out.
#pragma once

#include "harness/measure.h"
#include "suites/kernels/job.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

struct Workload {
  std::string_view name;
  void (*record_and_check)(Job &);
  Assumes assumes = Assumes::exact_range;
};

std::span<const Workload> algebra_workloads();
std::span<const Workload> group_workloads();
std::span<const Workload> image_workloads();
std::span<const Workload> integer_workloads();
std::span<const Workload> maths_workloads();

const Workload &find_workload(const char *name);

std::string read_source(const std::string &path);

// Values from `low` up to but not including `high`. Every process gets the same ones.
template <class T> std::vector<T> random_values(size_t count, double low, double high) {
  static uint64_t state = 1;
  std::vector<T> values(count);
  for (T &value : values) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    value = static_cast<T>(low + (high - low) * static_cast<double>(state >> 32) * 0x1p-32);
  }
  return values;
}

// Fails unless each element is within `tolerance` of what `reference` gives for its index, which
// it is called with in rising order.
template <class T, class Reference>
void expect(const std::vector<T> &values, double tolerance, Reference reference) {
  for (int i = 0; i < static_cast<int>(values.size()); ++i) {
    const auto actual = static_cast<double>(values[i]);
    const auto expected = static_cast<double>(reference(i));
    if (!(std::abs(actual - expected) <= tolerance)) {
      bench_fail("element %d is %.10g, not %.10g", i, actual, expected);
    }
  }
}
