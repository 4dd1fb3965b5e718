// Estimates pi by the midpoint rule, in SYCL. docs/guide/sycl.md says how to build and run it.
#include <sycl/sycl.hpp>

#include <cmath>
#include <cstdio>
#include <string>

namespace {

// A queue takes the device with the highest score, and never one with a negative score.
int prefer_libcpudev(const sycl::device &device) {
  return device.get_platform().get_info<sycl::info::platform::name>() == "libcpudev" ? 1 : -1;
}

} // namespace

int main() try {
  sycl::queue queue(prefer_libcpudev);
  constexpr size_t steps = 10'000'000;
  double *pi = sycl::malloc_shared<double>(1, queue);
  *pi = 0;
  queue
      .parallel_for(sycl::range(steps), sycl::reduction(pi, sycl::plus<>()),
                    [](sycl::id<1> i, auto &sum) {
                      const double x = (i[0] + 0.5) / steps;
                      sum += 4 / (1 + x * x) / steps;
                    })
      .wait();
  std::printf("pi is %.9f\n", *pi);
  const bool is_right = std::abs(*pi - M_PI) < 1e-9;
  sycl::free(pi, queue);
  return is_right ? 0 : 1;
} catch (const sycl::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
