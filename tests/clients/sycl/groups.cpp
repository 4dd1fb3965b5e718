// Work-items that work together: reductions, groups, sub-groups and atomics.
#include "cases.hpp"

namespace {

constexpr size_t group_size = 96, count = 20 * group_size;
const sycl::nd_range<1> in_groups(count, group_size);

void reductions(sycl::queue &queue) {
  const auto numbers = random_numbers<int>(queue, 100'003, 1000);
  auto sum = shared<double>(queue, 1, 5);
  int most = -1, bits = 0;
  {
    sycl::buffer<int> most_buffer(&most, 1), bits_buffer(&bits, 1);
    queue.submit([&](sycl::handler &handler) {
      handler.parallel_for(
          sycl::range(numbers.size()), sycl::reduction(sum.data(), sycl::plus<>()),
          sycl::reduction(most_buffer, handler, sycl::maximum<>()),
          sycl::reduction(bits_buffer, handler, sycl::bit_xor<>()),
          [in = numbers.data()](sycl::id<1> i, auto &total, auto &largest, auto &parity) {
            total += in[i];
            largest.combine(in[i]);
            parity ^= in[i];
          });
    });
  }
  queue.wait();
  expect_equal(sum[0], std::accumulate(numbers.begin(), numbers.end(), 5.0));
  expect_equal(most, *std::max_element(numbers.begin(), numbers.end()));
  expect_equal(bits, std::accumulate(numbers.begin(), numbers.end(), 0, std::bit_xor<>()));
}

void reductions_in_groups(sycl::queue &queue) {
  const auto numbers = random_numbers<float>(queue, count, 1000);
  auto sum = shared<float>(queue, 1, 99);
  queue
      .parallel_for(in_groups,
                    sycl::reduction(sum.data(), sycl::plus<>(),
                                    sycl::property::reduction::initialize_to_identity()),
                    [in = numbers.data()](sycl::nd_item<1> item, auto &total) {
                      total += in[item.get_global_id()];
                    })
      .wait();
  expect_equal(sum[0], std::accumulate(numbers.begin(), numbers.end(), 0.0F));
}

struct Least {
  int value;
  size_t index;
};

void reductions_of_structs_and_arrays(sycl::queue &queue) {
  const auto numbers = random_numbers<int>(queue, 5000, 1000);
  const Least none{1 << 30, 0};
  auto least = shared<Least>(queue, 1, none);
  const auto lesser = [](Least a, Least b) {
    return a.value < b.value || (a.value == b.value && a.index < b.index) ? a : b;
  };
  queue
      .parallel_for(sycl::range(numbers.size()), sycl::reduction(least.data(), none, lesser),
                    [in = numbers.data()](sycl::id<1> i, auto &best) { best.combine({in[i], i}); })
      .wait();
  expect_equal(least[0].index,
               size_t(std::min_element(numbers.begin(), numbers.end()) - numbers.begin()));

  auto bins = shared<int>(queue, 4);
  queue
      .parallel_for(sycl::range(numbers.size()),
                    sycl::reduction(sycl::span<int, 4>(bins.data(), 4), sycl::plus<>()),
                    [in = numbers.data()](sycl::id<1> i, auto &counts) { counts[in[i] % 4] += 1; })
      .wait();
  for (int bin = 0; bin < 4; ++bin) {
    expect_equal(bins[bin], std::count_if(numbers.begin(), numbers.end(),
                                          [&](int n) { return n % 4 == bin; }));
  }
}

void local_memory(sycl::queue &queue) {
  constexpr size_t rows = 48, columns = 80, side = 16;
  const auto matrix = random_numbers<float>(queue, rows * columns, 1000);
  auto transposed = shared<float>(queue, rows * columns);
  queue
      .submit([&](sycl::handler &handler) {
        sycl::local_accessor<float, 2> tile({side, side + 1}, handler);
        handler.parallel_for(
            sycl::nd_range<2>({rows, columns}, {side, side}),
            [=, in = matrix.data(), out = transposed.data()](sycl::nd_item<2> item) {
              const size_t y = item.get_local_id(0), x = item.get_local_id(1);
              tile[y][x] = in[item.get_global_linear_id()];
              sycl::group_barrier(item.get_group());
              out[(item.get_group(1) * side + y) * rows + item.get_group(0) * side + x] =
                  tile[x][y];
            });
      })
      .wait();
  for (size_t i = 0; i < matrix.size(); ++i) {
    expect_equal(transposed[i % columns * rows + i / columns], matrix[i]);
  }
}

void group_copies(sycl::queue &queue) {
  auto numbers = random_numbers<int>(queue, count, 1000);
  const auto before = numbers;
  queue
      .submit([&](sycl::handler &handler) {
        sycl::local_accessor<int> tile(group_size, handler);
        handler.parallel_for(in_groups, [=, data = numbers.data()](sycl::nd_item<1> item) {
          using sycl::access::decorated;
          const auto source =
              sycl::address_space_cast<sycl::access::address_space::global_space, decorated::yes>(
                  data + item.get_group(0) * group_size);
          item.wait_for(
              item.async_work_group_copy(tile.get_multi_ptr<decorated::yes>(), source, group_size));
          auto &first = *sycl::ext::oneapi::group_local_memory_for_overwrite<int>(item.get_group());
          if (item.get_group().leader()) {
            first = tile[0];
          }
          sycl::group_barrier(item.get_group());
          data[item.get_global_id()] = first + tile[group_size - 1 - item.get_local_id(0)];
        });
      })
      .wait();
  for (size_t i = 0; i < count; ++i) {
    const size_t start = i - i % group_size;
    expect_equal(numbers[i], before[start] + before[start + group_size - 1 - i % group_size]);
  }
}

/// Runs the algorithms over the group that `choose` takes from an nd_item.
template <class T, class Choose> void check_algorithms(sycl::queue &queue, Choose choose) {
  struct Row {
    size_t position, size;
    T sum, least, inclusive, exclusive, second;
    bool any, all, none;
  };
  const auto numbers = random_numbers<T>(queue, count, 100);
  auto rows = shared<Row>(queue, count);
  queue
      .parallel_for(in_groups,
                    [=, in = numbers.data(), out = rows.data()](sycl::nd_item<1> item) {
                      const auto group = choose(item);
                      const T x = in[item.get_global_id()];
                      out[item.get_global_id()] = {
                          group.get_local_linear_id(),
                          group.get_local_linear_range(),
                          sycl::reduce_over_group(group, x, sycl::plus<T>()),
                          sycl::reduce_over_group(group, x, sycl::minimum<>()),
                          sycl::inclusive_scan_over_group(group, x, sycl::maximum<>()),
                          sycl::exclusive_scan_over_group(group, x, T(3), sycl::plus<T>()),
                          sycl::group_broadcast(group, x, 1),
                          sycl::any_of_group(group, x == 100),
                          sycl::all_of_group(group, x > 0),
                          sycl::none_of_group(group, x == 50)};
                    })
      .wait();
  for (size_t i = 0; i < count; ++i) {
    const Row &row = rows[i];
    EXPECT(row.position <= i && row.position < row.size && i - row.position + row.size <= count);
    const T *own = &numbers[i], *first = own - row.position, *last = first + row.size;
    expect_equal(row.sum, std::accumulate(first, last, T()));
    expect_equal(row.least, *std::min_element(first, last));
    expect_equal(row.inclusive, *std::max_element(first, own + 1));
    expect_equal(row.exclusive, std::accumulate(first, own, T(3)));
    expect_equal(row.second, first[1]);
    expect_equal(row.any, std::count(first, last, 100) != 0);
    expect_equal(row.all, std::count(first, last, 0) == 0);
    expect_equal(row.none, std::count(first, last, 50) == 0);
  }
}

void group_algorithms(sycl::queue &queue) {
  const auto group = [](sycl::nd_item<1> item) { return item.get_group(); };
  check_algorithms<int>(queue, group);
  check_algorithms<double>(queue, group);
}

void sub_group_algorithms(sycl::queue &queue) {
  const auto sub_group = [](sycl::nd_item<1> item) { return item.get_sub_group(); };
  check_algorithms<unsigned long>(queue, sub_group);
  check_algorithms<short>(queue, sub_group);
  check_algorithms<float>(queue, sub_group);
}

void products_and_bits_over_groups(sycl::queue &queue) {
  auto results = shared<sycl::long4>(queue, 24);
  queue
      .parallel_for(sycl::nd_range<3>({2, 3, 4}, {2, 3, 4}),
                    [out = results.data()](sycl::nd_item<3> item) {
                      const auto group = item.get_group();
                      const long i = item.get_local_linear_id();
                      out[i] = {sycl::inclusive_scan_over_group(group, 2L, sycl::multiplies<>()),
                                sycl::reduce_over_group(group, 1L << i, sycl::bit_or<>()),
                                sycl::exclusive_scan_over_group(group, 1L, sycl::bit_xor<>()),
                                sycl::group_broadcast(group, i, sycl::id(1, 2, 1))};
                    })
      .wait();
  for (long i = 0; i < 24; ++i) {
    expect_equal(results[i][0], 2L << i);
    expect_equal(results[i][1], (1L << 24) - 1);
    expect_equal(results[i][2], i % 2);
    expect_equal(results[i][3], 21);
  }
}

void joint_algorithms(sycl::queue &queue) {
  const auto numbers = random_numbers<int>(queue, 1001, 100);
  auto scanned = shared<int>(queue, 1003);
  queue
      .parallel_for(sycl::nd_range<1>(64, 64),
                    [in = numbers.data(), out = scanned.data()](sycl::nd_item<1> item) {
                      const auto group = item.get_group();
                      sycl::joint_inclusive_scan(group, in, in + 1001, out, sycl::plus<>());
                      const int sum = sycl::joint_reduce(group, in, in + 1001, sycl::plus<>());
                      const bool any =
                          sycl::joint_any_of(group, in, in + 1001, [](int n) { return n > 100; });
                      if (group.leader()) {
                        out[1001] = sum;
                        out[1002] = any ? 1 : 2;
                      }
                    })
      .wait();
  int sum = 0;
  for (size_t i = 0; i < numbers.size(); ++i) {
    expect_equal(scanned[i], sum += numbers[i]);
  }
  expect_equal(scanned[1001], sum);
  expect_equal(scanned[1002], 2);
}

template <unsigned size> void check_shuffles(sycl::queue &queue) {
  struct Row {
    unsigned width, left, right, paired, odd_count;
    Least mirrored;
  };
  auto rows = shared<Row>(queue, count);
  queue
      .parallel_for(in_groups,
                    [out = rows.data()](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(size)]] {
                      const sycl::sub_group group = item.get_sub_group();
                      const unsigned i = item.get_global_id();
                      out[i] = {
                          unsigned(group.get_max_local_range()[0]),
                          sycl::shift_group_left(group, i),
                          sycl::shift_group_right(group, i, 2),
                          sycl::permute_group_by_xor(group, i, 1),
                          sycl::ext::oneapi::group_ballot(group, i % 2 == 1).count(),
                          sycl::select_from_group(group, Least{-int(i), i}, size - 1 - i % size)};
                    })
      .wait();
  for (unsigned i = 0; i < count; ++i) {
    expect_equal(rows[i].width, size);
    EXPECT(i % size == size - 1 || rows[i].left == i + 1);
    EXPECT(i % size < 2 || rows[i].right == i - 2);
    expect_equal(rows[i].paired, i ^ 1);
    expect_equal(rows[i].odd_count, size / 2);
    expect_equal(rows[i].mirrored.index, i ^ (size - 1));
    expect_equal(rows[i].mirrored.value, -int(i ^ (size - 1)));
  }
}

void sub_group_shuffles(sycl::queue &queue) {
  check_shuffles<8>(queue);
  check_shuffles<32>(queue);
}

void parts_of_sub_groups(sycl::queue &queue) {
  auto sums = shared<sycl::int2>(queue, count);
  queue
      .parallel_for(in_groups,
                    [out = sums.data()](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(8)]] {
                      namespace experimental = sycl::ext::oneapi::experimental;
                      const sycl::sub_group whole = item.get_sub_group();
                      const int i = item.get_global_id();
                      out[i] = {
                          sycl::reduce_over_group(experimental::get_fixed_size_group<4>(whole), i,
                                                  sycl::plus<>()),
                          sycl::reduce_over_group(experimental::get_ballot_group(whole, i % 2 == 1),
                                                  i, sycl::plus<>())};
                    })
      .wait();
  for (int i = 0; i < int(count); ++i) {
    expect_equal(sums[i][0], i / 4 * 16 + 6);
    expect_equal(sums[i][1], i / 8 * 32 + 12 + i % 2 * 4);
  }
}

void sub_group_blocks(sycl::queue &queue) {
  const auto numbers = random_numbers<int>(queue, 2 * count, 1000);
  auto doubled = shared<int>(queue, 2 * count);
  queue
      .parallel_for(in_groups,
                    [in = numbers.data(), out = doubled.data()](sycl::nd_item<1> item) {
                      namespace experimental = sycl::ext::oneapi::experimental;
                      const sycl::sub_group group = item.get_sub_group();
                      const size_t start = 2 * (item.get_global_id(0) - group.get_local_id());
                      const experimental::properties striped(experimental::data_placement_striped,
                                                             experimental::contiguous_memory,
                                                             experimental::full_group);
                      sycl::int2 pair;
                      experimental::group_load(group, in + start, pair, striped);
                      experimental::group_store(group, pair * 2, out + start, striped);
                    })
      .wait();
  for (size_t i = 0; i < numbers.size(); ++i) {
    expect_equal(doubled[i], 2 * numbers[i]);
  }
}

void hierarchical(sycl::queue &queue) {
  const auto numbers = random_numbers<int>(queue, 8 * 32, 1000);
  auto results = shared<int>(queue, numbers.size());
  queue
      .submit([&](sycl::handler &handler) {
        handler.parallel_for_work_group(
            sycl::range(8), sycl::range(32),
            [in = numbers.data(), out = results.data()](sycl::group<1> group) {
              int tile[32];
              sycl::private_memory<int> own(group);
              group.parallel_for_work_item([&](sycl::h_item<1> item) {
                tile[item.get_local_id(0)] = own(item) = in[item.get_global_id(0)];
              });
              int sum = 0;
              for (const int value : tile) {
                sum += value;
              }
              group.parallel_for_work_item(sycl::range(80), [&](sycl::h_item<1> item) {
                own(item) += item.get_logical_local_id(0);
              });
              group.parallel_for_work_item(
                  [&](sycl::h_item<1> item) { out[item.get_global_id(0)] = sum - own(item); });
            });
      })
      .wait();
  for (size_t i = 0; i < numbers.size(); ++i) {
    const int position = i % 32, *first = &numbers[i - position];
    const int logical_ids = position < 16 ? 3 * position + 96 : 2 * position + 32;
    expect_equal(results[i], std::accumulate(first, first + 32, 0) - numbers[i] - logical_ids);
  }
}

template <class T>
using Atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>;

template <class T> void check_atomics(sycl::queue &queue) {
  const auto numbers = random_numbers<T>(queue, 10'000, 1000);
  auto cells = shared<T>(queue, 6, 500);
  queue
      .parallel_for(numbers.size(),
                    [in = numbers.data(), out = cells.data()](sycl::id<1> i) {
                      Atomic<T>{out[0]} += in[i];
                      Atomic<T>{out[1]}.fetch_min(in[i]);
                      Atomic<T>{out[2]}.fetch_max(in[i]);
                      Atomic<T> counter(out[3]);
                      for (T seen = counter.load();
                           !counter.compare_exchange_weak(seen, seen + 2);) {
                      }
                      Atomic<T>{out[5]}.fetch_sub(Atomic<T>{out[4]}.exchange(in[i]));
                    })
      .wait();
  const T sum = std::accumulate(numbers.begin(), numbers.end(), T(500));
  expect_equal(cells[0], sum);
  expect_equal(cells[1], *std::min_element(numbers.begin(), numbers.end()));
  expect_equal(cells[2], *std::max_element(numbers.begin(), numbers.end()));
  expect_equal(cells[3], T(20'500));
  expect_equal(T(cells[4] - cells[5] + 500), sum);
}

void atomics(sycl::queue &queue) {
  check_atomics<int>(queue);
  check_atomics<unsigned long long>(queue);
  check_atomics<float>(queue);
  check_atomics<double>(queue);
}

/// The group that finishes last adds up what the others have published.
void ordered_and_local_atomics(sycl::queue &queue) {
  constexpr size_t groups = count / group_size;
  const auto numbers = random_numbers<int>(queue, count, 1000);
  auto cells = shared<int>(queue, groups + 2);
  queue
      .submit([&](sycl::handler &handler) {
        sycl::local_accessor<int> partial(1, handler);
        handler.parallel_for(in_groups, [=, in = numbers.data(),
                                         out = cells.data()](sycl::nd_item<1> item) {
          using sycl::memory_order, sycl::memory_scope;
          sycl::atomic_ref<int, memory_order::relaxed, memory_scope::work_group,
                           sycl::access::address_space::local_space>
              sum(partial[0]);
          sum.store(0);
          sycl::group_barrier(item.get_group());
          sum += in[item.get_global_id()];
          sycl::group_barrier(item.get_group());
          if (item.get_group().leader()) {
            out[item.get_group(0)] = sum.load();
            sycl::atomic_fence(memory_order::release, memory_scope::device);
            if (++sycl::atomic_ref<int, memory_order::acq_rel, memory_scope::device>(out[groups]) ==
                groups) {
              for (size_t group = 0; group < groups; ++group) {
                out[groups + 1] += out[group];
              }
            }
          }
        });
      })
      .wait();
  expect_equal(cells[groups + 1], std::accumulate(numbers.begin(), numbers.end(), 0));
}

} // namespace

int main(int argc, char **argv) {
  return run_cases({CASE(reductions), CASE(reductions_in_groups),
                    CASE(reductions_of_structs_and_arrays), CASE(local_memory), CASE(group_copies),
                    CASE(group_algorithms), CASE(sub_group_algorithms),
                    CASE(products_and_bits_over_groups), CASE(joint_algorithms),
                    CASE(sub_group_shuffles), CASE(parts_of_sub_groups), CASE(sub_group_blocks),
                    CASE(hierarchical), CASE(atomics), CASE(ordered_and_local_atomics)},
                   argc, argv);
}
