// cpudev_parallel_reduce and cpudev_parallel_scan: their order, their bits, and what they free.
#include "harness/dispatch.hpp"

#include <array>
#include <bit>
#include <cstring>
#include <stdexcept>

using namespace harness;

namespace {

/// The items that have been added, which must follow one another. Combining is not commutative.
template <std::size_t Alignment> struct alignas(Alignment) Span {
  uint64_t begin = 1;
  uint64_t end = 1;

  static int32_t accumulate(void *, uint64_t begin, uint64_t end, void *sum) {
    assert_true(begin < end && reinterpret_cast<uintptr_t>(sum) % Alignment == 0);
    Span block{begin, end};
    return combine(nullptr, sum, &block);
  }

  static int32_t combine(void *, void *left_sum, void *right_sum) {
    Span &left = *static_cast<Span *>(left_sum);
    const Span &right = *static_cast<const Span *>(right_sum);
    if (left.begin == left.end) {
      left = right;
    } else {
      assert_true(left.end == right.begin);
      left.end = right.end;
    }
    return 0;
  }

  static int32_t emit(void *visits, uint64_t begin, uint64_t end, void *sum) {
    const Span &before = *static_cast<const Span *>(sum);
    assert_true(begin == 0 ? before.begin == before.end : before.begin == 0 && before.end == begin);
    static_cast<Visits *>(visits)->add(begin, end);
    return 0;
  }

  static void check(uint64_t count, uint64_t grain) {
    const Span none;
    const cpudev_reduction reduction{sizeof reduction, sizeof none, accumulate,
                                     combine,          &none,       nullptr};
    const auto is_whole = [&](const Span &sum) {
      return count == 0 ? sum.begin == 1 && sum.end == 1 : sum.begin == 0 && sum.end == count;
    };
    Span sum{5, 6};
    assert_ok(cpudev_parallel_reduce(root, count, grain, &reduction, nullptr, &sum));
    assert_true(is_whole(sum));
    if (count < 1 << 20) {
      Visits visits(count);
      sum = {5, 6};
      assert_ok(cpudev_parallel_scan(root, count, grain, &reduction, emit, &visits, &sum));
      assert_true(is_whole(sum) && visits.all(1));
    }
  }
};

void blocks_are_combined_in_order(void **) {
  uint64_t seed = 3;
  for (int round = 0; round < 100; ++round) {
    const uint64_t count = next_random(&seed) % (uint64_t{2} << next_random(&seed) % 16);
    const uint64_t grain = round % 2 == 0 ? next_random(&seed) % 100 : 0;
    Span<8>::check(count, grain);
    Span<128>::check(count, grain);
  }
  for (const uint64_t grain : {uint64_t{0}, uint64_t{3}, UINT64_MAX / 2 + 2, UINT64_MAX}) {
    Span<8>::check(UINT64_MAX, grain);
    Span<8>::check(0, grain);
  }
  Span<128>::check(5, UINT64_MAX);
}

int32_t add_reciprocals(void *, uint64_t begin, uint64_t end, void *sum) {
  for (; begin < end; ++begin) {
    *static_cast<float *>(sum) += 1.0F / static_cast<float>(begin + 1);
  }
  return 0;
}

int32_t add_floats(void *, void *left, void *right) {
  *static_cast<float *>(left) += *static_cast<const float *>(right);
  return 0;
}

constexpr cpudev_reduction float_sum{sizeof float_sum, sizeof(float), add_reciprocals,
                                     add_floats,       nullptr,       nullptr};

void a_float_sum_has_the_same_bits_on_every_device(void **) {
  Device fine;
  assert_ok(cpudev_device_create_with_max_range(root, 3, fine.out()));
  const Device lone = capped(root, 1);
  constexpr uint64_t count = 200'000;
  float first = 0;
  assert_ok(cpudev_parallel_reduce(lone, count, 0, &float_sum, nullptr, &first));
  assert_true(first > 12.783F && first < 12.784F);
  for (int round = 0; round < 20; ++round) {
    float sum = 0;
    assert_ok(
        cpudev_parallel_reduce(round % 2 == 0 ? root : fine, count, 0, &float_sum, nullptr, &sum));
    assert_int_equal(std::bit_cast<uint32_t>(sum), std::bit_cast<uint32_t>(first));
  }
}

void a_large_accumulator_gets_few_blocks(void **) {
  using Bins = std::array<uint32_t, 1 << 18>;
  const auto count_items = [](void *blocks, uint64_t begin, uint64_t end, void *sum) {
    ++*static_cast<Counter *>(blocks);
    for (; begin < end; ++begin) {
      ++(*static_cast<Bins *>(sum))[begin % 3];
    }
    return 0;
  };
  const auto add = [](void *, void *left, void *right) {
    for (int bin = 0; bin < 3; ++bin) {
      (*static_cast<Bins *>(left))[bin] += (*static_cast<const Bins *>(right))[bin];
    }
    return 0;
  };
  const cpudev_reduction histogram{sizeof histogram, sizeof(Bins), count_items, add,
                                   nullptr,          nullptr};
  std::vector<Bins> bins(1);
  Counter blocks{0};
  assert_ok(cpudev_parallel_reduce(root, 3'000'000, 0, &histogram, &blocks, bins.data()));
  assert_true(bins[0][2] == 1'000'000 && bins[0].back() == 0 && blocks <= 3);
}

/// An accumulator points to this once it has been used. The call of this number fails.
struct Ledger {
  uint32_t failing_call;
  Counter calls{0};
  Counter owners{0};

  static int32_t own(void *user, void *sum) {
    auto *ledger = static_cast<Ledger *>(user);
    if (std::exchange(*static_cast<Ledger **>(sum), ledger) == nullptr) {
      ++ledger->owners;
    }
    const uint32_t call = ledger->calls++;
    if (call == ledger->failing_call && call % 2 == 0) {
      throw std::runtime_error("enough");
    }
    return call == ledger->failing_call ? cpudev_fail("enough") : 0;
  }
};

void every_accumulator_but_the_result_is_destroyed(void **) {
  const auto accumulate = [](void *user, uint64_t, uint64_t, void *sum) {
    return Ledger::own(user, sum);
  };
  const auto combine = [](void *user, void *left, void *) { return Ledger::own(user, left); };
  const auto destroy = [](void *sum) {
    if (Ledger *ledger = *static_cast<Ledger **>(sum)) {
      --ledger->owners;
    }
  };
  const cpudev_reduction owning{sizeof owning, sizeof(void *), accumulate,
                                combine,       nullptr,        destroy};
  for (const bool scans : {false, true}) {
    const uint32_t calls = scans ? 4 * 5 : 5 + 4;
    for (uint32_t failing_call = 0; failing_call <= calls; ++failing_call) {
      Ledger ledger{failing_call};
      Ledger *result = nullptr;
      void *const out = static_cast<void *>(&result);
      const cpudev_status status =
          scans ? cpudev_parallel_scan(root, 5, 1, &owning, accumulate, &ledger, out)
                : cpudev_parallel_reduce(root, 5, 1, &owning, &ledger, out);
      if (failing_call < calls) {
        assert_fails(status, CPUDEV_ERROR_KERNEL_FAILED, "enough");
        assert_true(result == nullptr && ledger.owners == 0);
      } else {
        assert_ok(status);
        assert_true(result == &ledger && ledger.owners == 1);
      }
    }
  }
}

void a_bad_request_names_its_fault(void **) {
  float sum = 0;
  const auto reduce_with = [&](auto change) {
    cpudev_reduction reduction = float_sum;
    change(reduction);
    return cpudev_parallel_reduce(root, 9, 0, &reduction, nullptr, &sum);
  };
  constexpr cpudev_status is_null = CPUDEV_ERROR_INVALID_NULL_POINTER;
  assert_fails(reduce_with([](auto &it) { it.size = 0; }), CPUDEV_ERROR_INVALID_SIZE, "size is 0");
  assert_fails(reduce_with([](auto &it) { it.combine = nullptr; }), is_null, "combine");
  assert_fails(reduce_with([](auto &it) { it.accumulate = nullptr; }), is_null, "accumulate");
  assert_fails(cpudev_parallel_reduce(root, 9, 0, nullptr, nullptr, &sum), is_null, "reduction");
  assert_fails(cpudev_parallel_reduce(root, 9, 0, &float_sum, nullptr, nullptr), is_null, "result");
  assert_fails(cpudev_parallel_scan(root, 9, 0, &float_sum, nullptr, nullptr, &sum), is_null,
               "emit");
  assert_ok(cpudev_parallel_scan(root, 9, 0, &float_sum, add_reciprocals, nullptr, nullptr));
}

} // namespace

int main(int argc, char **argv) {
  start(argc, argv);
  const CMUnitTest tests[] = {
      cmocka_unit_test(blocks_are_combined_in_order),
      cmocka_unit_test(a_float_sum_has_the_same_bits_on_every_device),
      cmocka_unit_test(a_large_accumulator_gets_few_blocks),
      cmocka_unit_test(every_accumulator_but_the_result_is_destroyed),
      cmocka_unit_test(a_bad_request_names_its_fault),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
