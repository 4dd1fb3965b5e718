// Stencils, and work on pixels.
#include "suites/kernels/workload.hpp"

namespace {

constexpr int image_width = 1920, image_height = 1080;
constexpr size_t image_pixels = size_t{image_width} * image_height;

// The pixel at this offset from pixel `i`, or the nearest one inside the image.
template <class T> T neighbour(const std::vector<T> &image, int i, int dx, int dy) {
  const int x = std::clamp(i % image_width + dx, 0, image_width - 1);
  const int y = std::clamp(i / image_width + dy, 0, image_height - 1);
  return image[y * image_width + x];
}

void heat(Job &job) {
  constexpr float rate = 0.2F;
  const auto in = random_values<float>(image_pixels, 0, 1);
  const auto out = job.output<float>(image_pixels);
  job.add_launch({{image_width, image_height}}, job.input(in), out, image_width, image_height,
                 rate);
  expect(job.result(out), 1e-6, [&](int i) {
    const auto at = [&](int dx, int dy) { return neighbour(in, i, dx, dy); };
    return in[i] + rate * (at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1) - 4 * in[i]);
  });
}

void convolution(Job &job) {
  constexpr int width = 1000, radius = 2, side = 2 * radius + 1;
  const int height = job.scaled(600);
  const auto in = random_values<float>(size_t{width} * height, 0, 1);
  const auto filter = random_values<float>(size_t{side} * side, -1, 1);
  const auto out = job.output<float>(in.size());
  job.add_launch({{width, static_cast<size_t>(height)}, {16, 16}}, job.input(in), out,
                 job.input(filter), width, height, radius);
  expect(job.result(out), 1e-5, [&](int i) {
    float sum = 0;
    for (int row = 0; row < side; ++row) {
      const int y = std::clamp(i / width + row - radius, 0, height - 1);
      for (int column = 0; column < side; ++column) {
        const int x = std::clamp(i % width + column - radius, 0, width - 1);
        sum += in[y * width + x] * filter[row * side + column];
      }
    }
    return sum;
  });
}

void sobel(Job &job) {
  const auto in = random_values<uint8_t>(image_pixels, 0, 256);
  const auto out = job.output<uint8_t>(image_pixels);
  job.add_launch({{image_width, image_height}, {32, 8}}, job.input(in), out, image_width,
                 image_height);
  expect(job.result(out), 0, [&](int i) {
    const int x = i % image_width, y = i / image_width;
    if (x == 0 || y == 0 || x == image_width - 1 || y == image_height - 1) {
      return 0;
    }
    const auto edge = [&](int across, int along) {
      const auto step = [&](int at) { return in[at + across] - in[at - across]; };
      return std::abs(step(i - along) + 2 * step(i) + step(i + along));
    };
    return std::min((edge(1, image_width) + edge(image_width, 1)) / 4, 255);
  });
}

void alpha_blend(Job &job) {
  const auto front = random_values<uint8_t>(4 * image_pixels, 0, 256);
  const auto back = random_values<uint8_t>(4 * image_pixels, 0, 256);
  const auto out = job.output<uint8_t>(4 * image_pixels);
  job.add_launch({{image_width, image_height}}, job.input(front), job.input(back), out,
                 image_width);
  expect(job.result(out), 0.501, [&](int i) {
    return i % 4 == 3 ? 255 : back[i] + (front[i] - back[i]) * front[i | 3] * (1 / 255.0);
  });
}

} // namespace

std::span<const Workload> image_workloads() {
  static constexpr Workload workloads[] = {{"heat", heat},
                                           {"convolution", convolution, Assumes::nothing},
                                           {"sobel", sobel},
                                           {"alpha_blend", alpha_blend}};
  return workloads;
}
