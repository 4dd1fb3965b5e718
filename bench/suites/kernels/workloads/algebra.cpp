// Vectors and matrices, dense and sparse.
#include "suites/kernels/workload.hpp"

#include <numeric>

namespace {

void saxpy(Job &job) {
  constexpr int n = 4'000'000;
  constexpr float a = 0.75F;
  const auto x = random_values<float>(n, -1, 1), y = random_values<float>(n, -1, 1);
  const auto out = job.input(y);
  job.add_launch({{n}, {256}}, n, a, job.input(x), out);
  expect(job.result(out), 1e-6, [&](int i) { return a * x[i] + y[i]; });
}

void multiply_matrices(Job &job, int n, const Sizes &group) {
  const size_t side = n;
  const auto a = random_values<float>(side * side, -1, 1);
  const auto b = random_values<float>(side * side, -1, 1);
  const auto out = job.output<float>(side * side);
  job.add_launch({{side, side}, group}, job.input(a), job.input(b), out, n);

  std::vector<float> c(side * side);
  for (size_t row = 0; row < side; ++row) {
    for (size_t k = 0; k < side; ++k) {
      const float factor = a[row * side + k];
      for (size_t column = 0; column < side; ++column) {
        c[row * side + column] += factor * b[k * side + column];
      }
    }
  }
  expect(job.result(out), 2e-4, [&](int i) { return c[i]; });
}

void matmul_naive(Job &job) { multiply_matrices(job, 250, {}); }

void matmul_tiled(Job &job) { multiply_matrices(job, 320, {16, 16}); }

void spmv(Job &job) {
  const int rows = job.scaled(100'000);
  auto starts = random_values<int>(rows + 1, 2, 30);
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0);
  auto columns = random_values<int>(starts[rows], -2000, 2000);
  for (int row = 0; row < rows; ++row) {
    const auto first = columns.begin() + starts[row], last = columns.begin() + starts[row + 1];
    std::for_each(first, last, [=](int &column) { column = (row + column + rows) % rows; });
    std::sort(first, last);
  }
  const auto values = random_values<float>(columns.size(), -1, 1);
  const auto x = random_values<float>(rows, -1, 1);
  const auto out = job.output<float>(rows);
  job.add_launch({{static_cast<size_t>(rows)}, {128}}, rows, job.input(starts), job.input(columns),
                 job.input(values), job.input(x), out);
  expect(job.result(out), 1e-5, [&](int row) {
    double sum = 0;
    for (int j = starts[row]; j < starts[row + 1]; ++j) {
      sum += values[j] * x[columns[j]];
    }
    return sum;
  });
}

void transform(Job &job) {
  constexpr size_t n = 500'000;
  const std::vector<float> rows = {2, 0.5,   0, 1,   -0.5,  2, 0.25, 0,
                                   0, -0.25, 2, 0.5, 0.125, 0, 0,    1};
  const auto in = random_values<float>(4 * n, 0.1, 1);
  const auto out = job.output<float>(4 * n);
  job.add_launch({{n}, {64}}, job.input(in), out, job.input(rows), uint32_t{n});
  double product[4] = {}, length = 0;
  expect(job.result(out), 2e-6, [&](int i) {
    if (i % 4 == 0) {
      for (size_t row = 0; row < 4; ++row) {
        product[row] = std::inner_product(&in[i], &in[i] + 4, &rows[4 * row], 0.0);
      }
      length = std::sqrt(std::inner_product(product, product + 4, product, 0.0));
    }
    return product[i % 4] / length;
  });
}

void transpose(Job &job) {
  constexpr int width = 1500, height = 1000;
  const auto in = random_values<float>(size_t{width} * height, -1, 1);
  const auto out = job.output<float>(in.size());
  job.add_launch({{width, height}, {16, 16}}, job.input(in), out, width, height);
  expect(job.result(out), 0, [&](int i) { return in[i % height * width + i / height]; });
}

void kmeans(Job &job) {
  constexpr int count = 100'000, clusters = 16, features = 8;
  // Whole numbers make every distance exact, so that rounding cannot change the nearest.
  const auto whole = random_values<int>(size_t{count + clusters} * features, 0, 256);
  const auto split = whole.begin() + ptrdiff_t{clusters} * features;
  const std::vector<float> centres(whole.begin(), split), points(split, whole.end());
  const auto out = job.output<int>(count);
  job.add_launch({{count}, {256}}, job.input(points), job.input(centres), out, count, clusters,
                 features);
  expect(job.result(out), 0, [&](int point) {
    float sums[clusters] = {};
    for (int i = 0; i < clusters * features; ++i) {
      const float difference = points[point * features + i % features] - centres[i];
      sums[i / features] += difference * difference;
    }
    return std::min_element(sums, sums + clusters) - sums;
  });
}

} // namespace

std::span<const Workload> algebra_workloads() {
  static constexpr Workload workloads[] = {{"saxpy", saxpy, Assumes::nothing},
                                           {"matmul_naive", matmul_naive, Assumes::nothing},
                                           {"matmul_tiled", matmul_tiled, Assumes::square_tiles},
                                           {"spmv", spmv, Assumes::nothing},
                                           {"transform", transform, Assumes::nothing},
                                           {"transpose", transpose, Assumes::square_tiles},
                                           {"kmeans", kmeans, Assumes::nothing}};
  return workloads;
}
