// oneDPL's algorithms, which must agree with the standard library's.
#include <oneapi/dpl/algorithm>
#include <oneapi/dpl/execution>
#include <oneapi/dpl/iterator>
#include <oneapi/dpl/numeric>

#include "cases.hpp"

namespace {

namespace dpl = oneapi::dpl;

constexpr size_t count = 100'003;

auto on(sycl::queue &queue) { return dpl::execution::make_device_policy(queue); }

void reductions(sycl::queue &queue) {
  const auto numbers = random_numbers<int>(queue, count, 1000);
  const int *first = numbers.data(), *last = first + count;
  const auto square = [](int n) { return long{n} * n; };
  expect_equal(dpl::transform_reduce(on(queue), first, last, 0L, std::plus<>(), square),
               std::transform_reduce(first, last, 0L, std::plus<>(), square));
  expect_equal(dpl::max_element(on(queue), first, last), std::max_element(first, last));
}

void searches(sycl::queue &queue) {
  auto numbers = random_numbers<int>(queue, count, 1000);
  numbers[70'000] = numbers[90'000] = -1;
  expect_equal(dpl::find(on(queue), numbers.data(), numbers.data() + count, -1), &numbers[70'000]);
}

void transforms_of_buffers(sycl::queue &queue) {
  sycl::buffer<float> halves(count);
  const dpl::counting_iterator<int> zero(0);
  dpl::transform(on(queue), zero, zero + count, dpl::begin(halves), [](int n) { return n * 0.5F; });
  const sycl::host_accessor result(halves);
  for (size_t i = 0; i < count; ++i) {
    expect_equal(result[i], i * 0.5F);
  }
}

void scans(sycl::queue &queue) {
  auto numbers = random_numbers<int>(queue, count, 1000);
  auto sums = shared<int>(queue, count);
  dpl::inclusive_scan(on(queue), numbers.data(), numbers.data() + count, sums.data());
  std::partial_sum(numbers.begin(), numbers.end(), numbers.begin());
  EXPECT(sums == numbers);
}

void selections(sycl::queue &queue) {
  auto numbers = random_numbers<int>(queue, count, 1000);
  auto odd = shared<int>(queue, count);
  odd.resize(dpl::copy_if(on(queue), numbers.data(), numbers.data() + count, odd.data(),
                          [](int n) { return n % 2 == 1; }) -
             odd.data());
  numbers.erase(std::remove_if(numbers.begin(), numbers.end(), [](int n) { return n % 2 == 0; }),
                numbers.end());
  EXPECT(odd == numbers);
}

/// Short and long ranges take different kernels.
void radix_sorts(sycl::queue &queue) {
  for (const size_t length : {size_t{1000}, count}) {
    auto numbers = random_numbers<float>(queue, length, 1'000'000);
    auto wanted = numbers;
    dpl::sort(on(queue), numbers.data(), numbers.data() + length);
    std::sort(wanted.begin(), wanted.end());
    EXPECT(numbers == wanted);
  }
}

void merge_sorts(sycl::queue &queue) {
  auto numbers = random_numbers<int>(queue, count, 1'000'000);
  auto wanted = numbers;
  const auto by_last_digits = [](int a, int b) { return a % 1000 < b % 1000; };
  dpl::stable_sort(on(queue), numbers.data(), numbers.data() + count, by_last_digits);
  std::stable_sort(wanted.begin(), wanted.end(), by_last_digits);
  EXPECT(numbers == wanted);
}

} // namespace

int main(int argc, char **argv) {
  return run_cases({CASE(reductions), CASE(searches), CASE(transforms_of_buffers), CASE(scans),
                    CASE(selections), CASE(radix_sorts), CASE(merge_sorts)},
                   argc, argv);
}
