// kernels NAME: times one kernel, written as a SYCL textbook would write it, and checks its result.
#include <oneapi/dpl/algorithm>
#include <oneapi/dpl/execution>

#include "harness/measure.h"

#include <sycl/sycl.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <random>
#include <string>
#include <vector>

namespace {

template <class T> using Shared = std::vector<T, sycl::usm_allocator<T, sycl::usm::alloc::shared>>;

template <class T> Shared<T> zeros(sycl::queue &queue, size_t count) {
  return Shared<T>(count, typename Shared<T>::allocator_type(queue));
}

/// Numbers from `low` up to, but without, `high`.
template <class T> Shared<T> uniform(sycl::queue &queue, size_t count, double low, double high) {
  static std::mt19937 generator;
  Shared<T> numbers = zeros<T>(queue, count);
  for (T &number : numbers) {
    number = static_cast<T>(low + (high - low) * (generator() * 0x1p-32));
  }
  return numbers;
}

/// Times `submit` together with the wait for the queue. Returns how often it ran.
template <class Submit> uint64_t measure(sycl::queue &queue, Submit submit) {
  auto once = [&] {
    submit();
    queue.wait();
  };
  const bench_work_fn repeat = [](void *work, uint64_t repeats) {
    while (repeats-- != 0) {
      (*static_cast<decltype(once) *>(work))();
    }
  };
  return bench_time("time", repeat, &once);
}

void check(size_t index, double found, double wanted, double tolerance = 0) {
  if (!(std::abs(found - wanted) <= tolerance * std::max(1.0, std::abs(wanted)))) {
    bench_fail("element %zu is %.9g, not %.9g", index, found, wanted);
  }
}

void saxpy(sycl::queue &queue) {
  constexpr size_t count = 1 << 20;
  const auto x = uniform<float>(queue, count, 0, 1), y = uniform<float>(queue, count, 0, 1);
  auto z = zeros<float>(queue, count);
  const float a = 2.5F;
  measure(queue, [&] {
    queue.parallel_for(sycl::range(count), [a, x = x.data(), y = y.data(), z = z.data()](
                                               sycl::id<1> i) { z[i] = a * x[i] + y[i]; });
  });
  for (size_t i = 0; i < count; ++i) {
    check(i, z[i], a * x[i] + y[i], 1e-6);
  }
}

void dot_product(sycl::queue &queue) {
  constexpr size_t count = 1 << 22;
  const auto x = uniform<double>(queue, count, 0, 1), y = uniform<double>(queue, count, 0, 1);
  auto sum = zeros<double>(queue, 1);
  measure(queue, [&] {
    sum[0] = 0;
    queue.parallel_for(
        sycl::range(count), sycl::reduction(sum.data(), sycl::plus<>()),
        [x = x.data(), y = y.data()](sycl::id<1> i, auto &total) { total += x[i] * y[i]; });
  });
  check(0, sum[0], std::inner_product(x.begin(), x.end(), y.begin(), 0.0), 1e-9);
}

constexpr size_t order = 512;

/// `multiply` gets a handler, and accessors to the two factors and to the product.
template <class Multiply> void matrix_product(sycl::queue &queue, Multiply multiply) {
  const auto a = uniform<float>(queue, order * order, 0, 1),
             b = uniform<float>(queue, order * order, 0, 1);
  const sycl::range shape(order, order);
  sycl::buffer<float, 2> left(a.data(), shape), right(b.data(), shape), product(shape);
  measure(queue, [&] {
    queue.submit([&](sycl::handler &handler) {
      multiply(handler, sycl::accessor(left, handler, sycl::read_only),
               sycl::accessor(right, handler, sycl::read_only),
               sycl::accessor(product, handler, sycl::write_only, sycl::no_init));
    });
  });
  const sycl::host_accessor c(product, sycl::read_only);
  for (size_t i = 0; i < order * order; i += 37) {
    double sum = 0;
    for (size_t k = 0; k < order; ++k) {
      sum += a[i / order * order + k] * b[k * order + i % order];
    }
    check(i, c[i / order][i % order], sum, 1e-4);
  }
}

void naive_product(sycl::queue &queue) {
  matrix_product(queue, [](sycl::handler &handler, auto a, auto b, auto c) {
    handler.parallel_for(c.get_range(), [=](sycl::id<2> at) {
      float sum = 0;
      for (size_t k = 0; k < a.get_range()[1]; ++k) {
        sum += a[at[0]][k] * b[k][at[1]];
      }
      c[at] = sum;
    });
  });
}

void tiled_product(sycl::queue &queue) {
  matrix_product(queue, [](sycl::handler &handler, auto a, auto b, auto c) {
    constexpr size_t side = 16;
    sycl::local_accessor<float, 2> a_tile({side, side}, handler), b_tile({side, side}, handler);
    handler.parallel_for(sycl::nd_range<2>(c.get_range(), {side, side}),
                         [=](sycl::nd_item<2> item) {
                           const size_t row = item.get_global_id(0), column = item.get_global_id(1);
                           const size_t y = item.get_local_id(0), x = item.get_local_id(1);
                           float sum = 0;
                           for (size_t start = 0; start < a.get_range()[1]; start += side) {
                             a_tile[y][x] = a[row][start + x];
                             b_tile[y][x] = b[start + y][column];
                             sycl::group_barrier(item.get_group());
                             for (size_t k = 0; k < side; ++k) {
                               sum += a_tile[y][k] * b_tile[k][x];
                             }
                             sycl::group_barrier(item.get_group());
                           }
                           c[row][column] = sum;
                         });
  });
}

void stencil(sycl::queue &queue) {
  constexpr size_t side = 1026;
  const auto grid = uniform<float>(queue, side * side, 0, 1);
  const sycl::range shape(side, side);
  sycl::buffer<float, 2> before(grid.data(), shape), after(shape);
  measure(queue, [&] {
    queue.submit([&](sycl::handler &handler) {
      sycl::accessor in(before, handler, sycl::read_only);
      sycl::accessor out(after, handler, sycl::write_only);
      handler.parallel_for(sycl::range(side - 2, side - 2), [=](sycl::id<2> at) {
        const size_t y = at[0] + 1, x = at[1] + 1;
        out[y][x] = 0.2F * (in[y][x] + in[y - 1][x] + in[y + 1][x] + in[y][x - 1] + in[y][x + 1]);
      });
    });
  });
  const sycl::host_accessor result(after, sycl::read_only);
  for (size_t y = 1; y + 1 < side; ++y) {
    for (size_t x = 1, i = y * side + 1; x + 1 < side; ++x, ++i) {
      check(i, result[y][x],
            0.2 * (grid[i] + grid[i - side] + grid[i + side] + grid[i - 1] + grid[i + 1]), 1e-5);
    }
  }
}

struct Body {
  float x, y, z, mass;
};

sycl::float3 acceleration(const Body *bodies, size_t count, size_t i) {
  float ax = 0, ay = 0, az = 0;
  for (size_t j = 0; j < count; ++j) {
    const float dx = bodies[j].x - bodies[i].x, dy = bodies[j].y - bodies[i].y,
                dz = bodies[j].z - bodies[i].z;
    const float inverse = sycl::rsqrt(dx * dx + dy * dy + dz * dz + 0.01F);
    const float pull = bodies[j].mass * inverse * inverse * inverse;
    ax += dx * pull;
    ay += dy * pull;
    az += dz * pull;
  }
  return {ax, ay, az};
}

void n_body(sycl::queue &queue) {
  const size_t count = 4096;
  const auto numbers = uniform<float>(queue, 4 * count, 0, 1);
  auto bodies = zeros<Body>(queue, count);
  for (size_t i = 0; i < count; ++i) {
    bodies[i] = {numbers[4 * i], numbers[4 * i + 1], numbers[4 * i + 2], numbers[4 * i + 3] / 100};
  }
  auto result = zeros<sycl::float3>(queue, count);
  measure(queue, [&] {
    queue.parallel_for(sycl::range(count),
                       [in = bodies.data(), size = bodies.size(), out = result.data()](
                           sycl::id<1> i) { out[i] = acceleration(in, size, i); });
  });
  for (size_t i = 0; i < count; i += 13) {
    check(i, sycl::distance(result[i], acceleration(bodies.data(), count, i)), 0, 1e-2);
  }
}

float call_price(float spot, float strike, float years) {
  constexpr float rate = 0.02F, volatility = 0.3F;
  const auto normal = [](float d) { return 0.5F + 0.5F * sycl::erf(d * 0.70710678F); };
  const float spread = volatility * sycl::sqrt(years);
  const float d1 =
      (sycl::log(spot / strike) + (rate + 0.5F * volatility * volatility) * years) / spread;
  return spot * normal(d1) - strike * sycl::exp(-rate * years) * normal(d1 - spread);
}

void black_scholes(sycl::queue &queue) {
  constexpr size_t count = 1 << 20;
  const auto spot = uniform<float>(queue, count, 5, 30),
             strike = uniform<float>(queue, count, 1, 100),
             years = uniform<float>(queue, count, 0.25, 10);
  auto price = zeros<float>(queue, count);
  measure(queue, [&] {
    queue.parallel_for(sycl::range(count),
                       [s = spot.data(), k = strike.data(), t = years.data(), out = price.data()](
                           sycl::id<1> i) { out[i] = call_price(s[i], k[i], t[i]); });
  });
  for (size_t i = 0; i < count; i += 7) {
    check(i, price[i], call_price(spot[i], strike[i], years[i]), 1e-3);
  }
}

void histogram(sycl::queue &queue) {
  constexpr size_t count = 1 << 22, bin_count = 256, group_size = 256, per_item = 16;
  const auto bytes = uniform<unsigned char>(queue, count, 0, bin_count);
  auto bins = zeros<unsigned>(queue, bin_count);
  measure(queue, [&] {
    std::fill(bins.begin(), bins.end(), 0);
    queue.submit([&](sycl::handler &handler) {
      sycl::local_accessor<unsigned> own_bins(bin_count, handler);
      handler.parallel_for(
          sycl::nd_range<1>(count / per_item, group_size),
          [=, in = bytes.data(), out = bins.data()](sycl::nd_item<1> item) {
            using sycl::memory_order, sycl::memory_scope, sycl::access::address_space;
            const size_t own = item.get_local_id(0);
            own_bins[own] = 0;
            sycl::group_barrier(item.get_group());
            for (size_t i = item.get_global_id(0); i < count; i += item.get_global_range(0)) {
              sycl::atomic_ref<unsigned, memory_order::relaxed, memory_scope::work_group,
                               address_space::local_space>(own_bins[in[i]]) += 1;
            }
            sycl::group_barrier(item.get_group());
            sycl::atomic_ref<unsigned, memory_order::relaxed, memory_scope::device,
                             address_space::global_space>{out[own]} += own_bins[own];
          });
    });
  });
  std::vector<unsigned> wanted(bin_count);
  for (const unsigned char byte : bytes) {
    ++wanted[byte];
  }
  for (size_t i = 0; i < bin_count; ++i) {
    check(i, bins[i], wanted[i]);
  }
}

void group_scan(sycl::queue &queue) {
  constexpr size_t count = 1 << 20, group_size = 256;
  const auto numbers = uniform<int>(queue, count, 0, 100);
  auto sums = zeros<int>(queue, count);
  measure(queue, [&] {
    queue.parallel_for(sycl::nd_range<1>(count, group_size),
                       [in = numbers.data(), out = sums.data()](sycl::nd_item<1> item) {
                         const size_t i = item.get_global_id(0);
                         out[i] = sycl::inclusive_scan_over_group(item.get_group(), in[i],
                                                                  sycl::plus<>());
                       });
  });
  for (size_t i = 0; i < count; ++i) {
    check(i, sums[i], numbers[i] + (i % group_size != 0 ? sums[i - 1] : 0));
  }
}

void onedpl_sort(sycl::queue &queue) {
  constexpr size_t count = 1 << 18;
  auto numbers = uniform<int>(queue, count, 0, 1 << 30);
  auto sorted = zeros<int>(queue, count);
  measure(queue, [&] {
    queue.copy(numbers.data(), sorted.data(), count).wait();
    oneapi::dpl::sort(oneapi::dpl::execution::make_device_policy(queue), sorted.data(),
                      sorted.data() + count);
  });
  std::sort(numbers.begin(), numbers.end());
  for (size_t i = 0; i < count; ++i) {
    check(i, sorted[i], numbers[i]);
  }
}

void submit_and_wait(sycl::queue &queue) {
  auto runs = zeros<uint64_t>(queue, 1);
  const uint64_t submitted =
      measure(queue, [&] { queue.single_task([count = runs.data()] { ++*count; }); });
  check(0, runs[0], submitted);
}

} // namespace

int main(int argc, char **argv) {
  const std::map<std::string, void (*)(sycl::queue &)> kernels = {
      {"saxpy", saxpy},
      {"dot_product", dot_product},
      {"naive_product", naive_product},
      {"tiled_product", tiled_product},
      {"stencil", stencil},
      {"n_body", n_body},
      {"black_scholes", black_scholes},
      {"histogram", histogram},
      {"group_scan", group_scan},
      {"onedpl_sort", onedpl_sort},
      {"submit_and_wait", submit_and_wait}};
  const auto found = kernels.find(bench_argument(argc, argv, 1));
  if (found == kernels.end()) {
    bench_fail("there is no kernel '%s'", argv[1]);
  }
  sycl::queue queue(sycl::cpu_selector_v);
  found->second(queue);
}
