// Loops and kernels with a few slow items: the ranges that the scheduler learns, and a device's
// cap.
#include "harness/dispatch.hpp"

#include <algorithm>
#include <stdexcept>

using namespace harness;

namespace {

/// Sleeping items among ones that do nothing.
struct SkewedWork {
  static constexpr uint64_t slow_items = 32;

  uint64_t count;
  uint64_t first_slow;
  uint64_t stride = 1;
  std::atomic<bool> has_crowded_range{false};

  void run(uint64_t begin, uint64_t end) {
    uint64_t slow = 0;
    for (uint64_t i = 0; i < slow_items; ++i) {
      const uint64_t item = first_slow + i * stride;
      slow += begin <= item && item < end ? 1 : 0;
    }
    if (slow > slow_items / 4) {
      has_crowded_range = true;
    }
    if (slow != 0) {
      sleep_us(slow * 500);
    }
  }
};

/// Once the scheduler has learnt, no range may hold over a quarter of the slow items, wherever they
/// move. A first launch's ranges are long enough to hold them all. Preemption can hide the slow
/// items from a launch, so the scheduler may learn again.
template <class Launch> void check_learning(SkewedWork &work, const Launch &launch_once) {
  if (workers == 1) {
    skip();
  }
  const uint64_t home = work.first_slow, last = work.count - SkewedWork::slow_items;
  const auto is_spread = [&](uint64_t first_slow, uint64_t stride) {
    work.first_slow = first_slow;
    work.stride = stride;
    work.has_crowded_range = false;
    launch_once();
    return !work.has_crowded_range;
  };
  assert_true(eventually([&] {
    return is_spread(home, 1) && is_spread(home, 1) && is_spread(last, 1) && is_spread(0, 1) &&
           is_spread(last / 3, 1) && is_spread(last / 2, 1) && is_spread(last / 5, 3);
  }));
}

void a_repeated_loop_spreads_its_slow_items(void **) {
  // Each count has a history of its own.
  const struct {
    uint64_t count, first_slow, grain;
  } cases[] = {{10'000, 9'968, 1}, {20'000, 0, 0}, {100'000, 33'333, 0}};
  for (const auto &[count, first_slow, grain] : cases) {
    SkewedWork work{count, first_slow};
    const auto body = [](void *user, uint64_t begin, uint64_t end) {
      static_cast<SkewedWork *>(user)->run(begin, end);
      return 0;
    };
    check_learning(work, [&, chosen = grain] {
      assert_ok(cpudev_parallel_for(root, work.count, chosen, body, &work));
    });
  }
}

void a_repeated_kernel_spreads_its_slow_groups(void **) {
  SkewedWork work{20'000, 15'000};
  const Kernel kernel = make_kernel(
      [&](const cpudev_kernel_state &, uint64_t first, uint64_t end) { work.run(first, end); });
  const cpudev_launch what = launch_of(kernel, work.count * 4, 4);
  const Queue queue = make_queue();
  check_learning(work, [&] { assert_ok(cpudev_event_wait(launch(queue, what))); });
}

void a_loop_that_becomes_even_gets_long_ranges_again(void **) {
  struct Loop {
    bool is_skewed = true;
    Counter ranges{0};
  } loop;
  const auto body = [](void *user, uint64_t begin, uint64_t) {
    Loop &same = *static_cast<Loop *>(user);
    ++same.ranges;
    if (same.is_skewed && begin == 0) {
      sleep_us(5'000);
    }
    return 0;
  };
  const auto count_ranges = [&] {
    loop.ranges = 0;
    assert_ok(cpudev_parallel_for(root, 100'000, 1, body, &loop));
    return loop.ranges.load();
  };
  assert_true(workers == 1 || eventually([&] { return count_ranges() > 4000; }));
  loop.is_skewed = false;
  assert_true(eventually([&] { return count_ranges() < 400; }));
}

/// Preemption looks like one slow item, at a new place each time. No cut can divide it, and its
/// time would pay for 65,536 ranges in every launch.
void pauses_at_random_items_do_not_keep_ranges_short(void **) {
  struct Loop {
    Counter ranges{0};
    uint64_t paused_item = 0;
  } loop;
  constexpr uint64_t count = uint64_t{1} << 30;
  const auto body = [](void *user, uint64_t begin, uint64_t end) {
    Loop &same = *static_cast<Loop *>(user);
    ++same.ranges;
    if (begin <= same.paused_item && same.paused_item < end) {
      sleep_us(20'000);
    }
    return 0;
  };
  uint32_t fine_launches = 0;
  constexpr uint32_t launches = 16;
  for (uint32_t launch = 0; launch < launches; ++launch) {
    loop.ranges = 0;
    loop.paused_item = (launch * 7 % 16) * (count / 16);
    assert_ok(cpudev_parallel_for(root, count, 1, body, &loop));
    fine_launches += loop.ranges > 40'000 ? 1 : 0;
  }
  assert_true(fine_launches < launches / 2);
}

/// A loop that is expected to be short starts with a large part, and runs that alone.
void a_loop_that_is_long_now_and_then_is_shared_from_its_start(void **) {
  struct Loop {
    bool is_long = true;
    Counter started{0};
    bool overlapped = false;
  } loop;
  const auto body = [](void *user, uint64_t begin, uint64_t) {
    Loop &same = *static_cast<Loop *>(user);
    ++same.started;
    if (same.is_long) {
      sleep_us(20'000);
      if (begin == 0) {
        same.overlapped = same.started == 2;
      }
    }
    return 0;
  };
  const auto launch_with = [&](bool is_long) {
    loop.is_long = is_long;
    loop.started = 0;
    assert_ok(cpudev_parallel_for(root, 2, 1, body, &loop));
  };
  launch_with(true);
  const auto overlaps_after_short_launches = [&] {
    for (int idle = 0; idle < 4; ++idle) {
      launch_with(false);
    }
    launch_with(true);
    return loop.overlapped;
  };
  assert_true(workers == 1 || eventually(overlaps_after_short_launches));
}

Device with_max_range(cpudev_device device, uint64_t max_range) {
  Device made;
  assert_ok(cpudev_device_create_with_max_range(device, max_range, made.out()));
  return made;
}

void no_range_passes_the_cap_unless_the_grain_does(void **) {
  for (const uint64_t cap : {1, 3, 100}) {
    const Device device = with_max_range(root, cap);
    for (const uint64_t count : {0, 1, 3, 4, 1009, 70'001}) {
      for (const uint64_t grain : {0, 1, 2, 7}) {
        Visits visits(count);
        assert_ok(parallel_for(device, count, grain, [&](uint64_t begin, uint64_t end) {
          assert_true(end - begin <= std::max(cap, grain) && (grain == 0 || begin % grain == 0));
          visits.add(begin, end);
        }));
        assert_true(visits.all(1));
      }
    }
  }
}

void the_cap_holds_for_counts_of_64_bits(void **) {
  for (const uint64_t cap : {uint64_t{1}, uint64_t{3}, uint64_t{1} << 20}) {
    Counter ranges{0};
    const auto body = [&](uint64_t begin, uint64_t end) {
      assert_true(end - begin <= cap);
      if (++ranges > 100) {
        throw std::runtime_error("enough");
      }
    };
    assert_fails(parallel_for(with_max_range(root, cap), UINT64_MAX, 0, body),
                 CPUDEV_ERROR_KERNEL_FAILED, "enough");
  }
  constexpr uint64_t cap = uint64_t{1} << 55;
  std::atomic<uint64_t> items{0};
  assert_ok(
      parallel_for(with_max_range(root, cap), UINT64_MAX, 3, [&](uint64_t begin, uint64_t end) {
        assert_true(end - begin <= cap && begin % 3 == 0);
        items += end - begin;
      }));
  assert_true(items == UINT64_MAX);
}

void the_cap_holds_for_kernels_queues_graphs_and_further_devices(void **) {
  const Device device = capped(with_max_range(with_max_range(root, 2), 50), workers);
  Counter items{0};
  const auto body = [&](uint64_t begin, uint64_t end) {
    assert_true(end - begin <= 2);
    items += end - begin;
  };
  const Kernel kernel = make_kernel(
      [&](const cpudev_kernel_state &, uint64_t first, uint64_t end) { body(first, end); });
  const cpudev_launch what = launch_of(kernel, 24, 8);
  assert_ok(cpudev_device_launch(device, &what));

  // A chain of tiny commands, which a replay would otherwise run whole.
  const Graph graph = make_graph();
  const Queue recorder = make_recorder(graph, 0, device), queue = make_queue(0, device);
  for (int pair = 0; pair < 4; ++pair) {
    launch(recorder, what);
    loop(recorder, 3, 0, body);
  }
  for (int filler = 0; filler < 8; ++filler) {
    loop(recorder, 1, 0, [](uint64_t, uint64_t) {});
  }
  assert_ok(cpudev_graph_finalize(graph));
  for (int round = 0; round < 50; ++round) {
    assert_ok(cpudev_event_wait(replay(queue, graph)));
  }
  assert_ok(cpudev_event_wait(loop(queue, 1000, 0, body)));
  assert_int_equal(items, 3 + 50 * 8 * 3 + 1000);
}

void a_capped_loop_that_was_short_shares_its_last_items(void **) {
  if (workers == 1) {
    skip();
  }
  const Device device = with_max_range(root, 1);
  for (int round = 0; round < 20; ++round) {
    assert_ok(parallel_for(device, 40, 0, [](uint64_t, uint64_t) {}));
  }
  Rendezvous both{2};
  assert_ok(parallel_for(device, 40, 0, [&](uint64_t begin, uint64_t) {
    if (begin >= 38) {
      both.meet();
    }
  }));
  assert_int_equal(both.arrived, 2);
}

void a_bad_cap_is_refused(void **) {
  cpudev_device made;
  assert_fails(cpudev_device_create_with_max_range(root, 0, &made), CPUDEV_ERROR_INVALID_SIZE,
               "max_range");
  assert_fails(cpudev_device_create_with_max_range(root, 1, nullptr),
               CPUDEV_ERROR_INVALID_NULL_POINTER, "capped");
}

} // namespace

int main(int argc, char **argv) {
  start(argc, argv);
  const CMUnitTest tests[] = {
      cmocka_unit_test(a_repeated_loop_spreads_its_slow_items),
      cmocka_unit_test(a_repeated_kernel_spreads_its_slow_groups),
      cmocka_unit_test(a_loop_that_becomes_even_gets_long_ranges_again),
      cmocka_unit_test(pauses_at_random_items_do_not_keep_ranges_short),
      cmocka_unit_test(a_loop_that_is_long_now_and_then_is_shared_from_its_start),
      cmocka_unit_test(no_range_passes_the_cap_unless_the_grain_does),
      cmocka_unit_test(the_cap_holds_for_counts_of_64_bits),
      cmocka_unit_test(the_cap_holds_for_kernels_queues_graphs_and_further_devices),
      cmocka_unit_test(a_capped_loop_that_was_short_shares_its_last_items),
      cmocka_unit_test(a_bad_cap_is_refused),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
