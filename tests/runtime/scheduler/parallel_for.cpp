// cpudev_parallel_for: what it covers, on how many threads, and how it fails.
#include "harness/dispatch.hpp"
#include "harness/process.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <stdexcept>
#include <string>
#include <thread>

using namespace harness;

namespace {

void check_coverage(cpudev_device device, uint64_t count, uint64_t grain) {
  Visits visits(count);
  assert_ok(parallel_for(device, count, grain, [&](uint64_t begin, uint64_t end) {
    assert_true(grain == 0 || begin % grain == 0);
    visits.add(begin, end);
  }));
  assert_true(visits.all(1));
}

void visits_each_item_once_from_multiples_of_the_grain(void **) {
  for (const uint64_t count : {0, 1, 2, 3, 63, 64, 65, 1009, 4096, 100'003}) {
    for (const uint64_t grain : {0, 1, 2, 7, 64, 1000, 1 << 20}) {
      check_coverage(root, count, grain);
    }
  }
  check_coverage(root, 1000, UINT64_MAX);
}

void covers_random_ranges_from_many_callers(void **) {
  on_new_threads(6, [](uint32_t caller) {
    uint64_t seed = caller;
    for (int round = 0; round < 200; ++round) {
      const uint64_t count = next_random(&seed) % (uint64_t{2} << next_random(&seed) % 16);
      check_coverage(root, count, next_random(&seed) % 3 == 0 ? next_random(&seed) % 100 : 0);
    }
  });
}

void tiles_ranges_of_up_to_64_bits(void **) {
  const uint64_t counts[] = {(uint64_t{1} << 32) + 1, uint64_t{1} << 63, UINT64_MAX};
  const uint64_t grains[] = {0, 1, 3, uint64_t{1} << 31, (uint64_t{1} << 63) + 1};
  for (const uint64_t count : counts) {
    for (const uint64_t grain : grains) {
      std::mutex mutex;
      std::vector<std::pair<uint64_t, uint64_t>> ranges;
      assert_ok(parallel_for(root, count, grain, [&](uint64_t begin, uint64_t end) {
        const std::scoped_lock lock(mutex);
        ranges.emplace_back(begin, end);
      }));
      std::sort(ranges.begin(), ranges.end());
      uint64_t covered = 0;
      for (const auto &[begin, end] : ranges) {
        assert_true(begin == covered && end > begin && (grain == 0 || begin % grain == 0));
        covered = end;
      }
      assert_true(covered == count);
    }
  }
}

void uses_every_worker_each_with_its_own_index(void **) {
  Visits indices(workers);
  on_threads_at_once(root, workers,
                     [&] { indices.add(cpudev_worker_index(), cpudev_worker_index() + 1); });
  assert_true(indices.all(1));
  assert_int_equal(cpudev_worker_index(), 0);
}

/// The helpers that are left from one loop have the wrong ids for the next, narrower one.
void a_capped_device_uses_each_of_its_threads(void **) {
  for (const uint32_t cap : {64U, 63U, 33U, 17U, 16U, 9U, 8U, 2U, 40U}) {
    const uint32_t threads = std::min(cap, workers);
    Visits indices(threads);
    on_threads_at_once(capped(root, threads), threads,
                       [&] { indices.add(cpudev_worker_index(), cpudev_worker_index() + 1); });
    assert_true(indices.all(1));
  }
}

void running_calls_never_share_an_index(void **) {
  for (const uint32_t cap : {1U, 2U, workers}) {
    const Device device = capped(root, cap);
    on_new_threads(3, [&](uint32_t) {
      std::vector<Counter> in_use(std::min(cap, workers));
      assert_ok(parallel_for(device, 300, 1, [&](uint64_t, uint64_t) {
        const uint32_t index = cpudev_worker_index();
        assert_true(index < in_use.size());
        assert_int_equal(in_use[index]++, 0);
        sleep_us(20);
        --in_use[index];
      }));
    });
  }
}

void loops_nest_and_keep_the_outer_index(void **) {
  constexpr uint64_t side = 23;
  Visits visits(side * side * side);
  const std::function<void(int, uint64_t)> descend = [&](int depth, uint64_t prefix) {
    assert_ok(parallel_for(root, side, 1, [&](uint64_t begin, uint64_t end) {
      const uint32_t index = cpudev_worker_index();
      for (uint64_t item = prefix * side + begin; item < prefix * side + end; ++item) {
        depth == 3 ? visits.add(item, item + 1) : descend(depth + 1, item);
        assert_int_equal(cpudev_worker_index(), index);
        assert_false(cpudev_may_wait());
      }
    }));
  };
  descend(1, 0);
  assert_true(visits.all(1));
}

void skip_with_one_worker() {
  if (workers == 1) {
    skip();
  }
}

void a_first_launch_of_two_long_items_runs_both_at_once(void **) {
  skip_with_one_worker();
  Rendezvous both{2};
  const auto meet = [](void *rendezvous, uint64_t, uint64_t) {
    static_cast<Rendezvous *>(rendezvous)->meet();
    return 0;
  };
  assert_ok(cpudev_parallel_for(root, 2, 0, meet, &both));
}

/// A loop that takes `short_ns` until it grows, and then returns only once every worker has run it.
struct GrowingLoop {
  /// So many that the others cannot halve the first deques to nothing while one thief is preempted.
  /// That thief would find no work, and leave.
  static constexpr uint64_t least_count = INT32_MAX;

  const uint64_t count;
  const uint64_t short_ns;
  bool has_grown = false;
  std::vector<uint8_t> has_come = std::vector<uint8_t>(workers);
  Counter arrived{0};

  static int32_t run(void *user, uint64_t begin, uint64_t end) {
    GrowingLoop &loop = *static_cast<GrowingLoop *>(user);
    if (!loop.has_grown) {
      const uint64_t until = now_ns() + loop.short_ns * (end - begin) / loop.count;
      while (now_ns() < until) {
      }
      return 0;
    }
    loop.arrived += std::exchange(loop.has_come[cpudev_worker_index()], 1) == 0 ? 1 : 0;
    if (begin == 0) {
      // The first range may be run alone, to learn that it is long.
      sleep_us(2'000);
    } else {
      assert_true(eventually([&] { return loop.arrived == workers; }));
    }
    return 0;
  }
};

void a_loop_that_was_short_and_is_now_large_gets_every_worker(void **) {
  skip_with_one_worker();
  uint64_t count = GrowingLoop::least_count;
  // From loops that stay on one thread, through those shared by a few, to those shared by all.
  for (const uint64_t short_ns : {0, 2'000, 6'000, 20'000, 60'000}) {
    // A new count gives each loop a history of its own.
    count *= 2;
    GrowingLoop loop{.count = count, .short_ns = short_ns};
    for (int round = 0; round < 100; ++round) {
      assert_ok(cpudev_parallel_for(root, count, 1, GrowingLoop::run, &loop));
    }
    loop.has_grown = true;
    assert_ok(cpudev_parallel_for(root, count, 1, GrowingLoop::run, &loop));
    assert_int_equal(loop.arrived, workers);
  }
}

void others_take_over_from_a_stalled_worker(void **) {
  skip_with_one_worker();
  constexpr uint32_t count = 1000;
  Counter done{0};
  const auto body = [](void *counter, uint64_t begin, uint64_t end) {
    if (begin == 0) {
      assert_true(eventually([&] { return *static_cast<Counter *>(counter) == count - end; }));
    }
    return count_items(counter, begin, end);
  };
  assert_ok(cpudev_parallel_for(root, count, 1, body, &done));
}

void a_failure_names_its_cause(void **) {
  const struct {
    cpudev_range_fn fn;
    const char *message;
  } cases[] = {
      {[](void *, uint64_t, uint64_t) { return cpudev_fail("singular"); }, "singular"},
      {[](void *, uint64_t, uint64_t) { return -42; }, "-42"},
      {[](void *, uint64_t, uint64_t) { return cpudev_fail(nullptr); }, "returned"},
      {[](void *, uint64_t, uint64_t) -> int32_t { throw std::range_error("deep"); }, "deep"},
      {[](void *, uint64_t, uint64_t) -> int32_t { throw std::bad_alloc(); }, "threw"},
      {[](void *, uint64_t, uint64_t) -> int32_t { throw 7; }, "threw"},
      {[](void *, uint64_t, uint64_t) { return cpudev_fail(std::string(1 << 16, 'x').c_str()); },
       "xxxxxxxx"},
  };
  for (const auto &[fn, message] : cases) {
    for (const uint64_t count : {1, 100'000}) {
      assert_fails(cpudev_parallel_for(root, count, 0, fn, nullptr), CPUDEV_ERROR_KERNEL_FAILED,
                   message);
    }
  }
  assert_fails(cpudev_parallel_for(root, 1, 0, nullptr, nullptr), CPUDEV_ERROR_INVALID_NULL_POINTER,
               "fn");
  check_coverage(root, 100'000, 0);
}

void nothing_is_running_when_a_failure_returns(void **) {
  for (const uint64_t culprit : {0, 100, 199}) {
    Counter running{0};
    Visits visits(200);
    const auto body = [&](uint64_t begin, uint64_t end) {
      visits.add(begin, end);
      if (begin <= culprit && culprit < end) {
        throw std::runtime_error("bad item");
      }
      ++running;
      sleep_us(300);
      --running;
    };
    assert_fails(parallel_for(root, 200, 1, body), CPUDEV_ERROR_KERNEL_FAILED, "bad item");
    assert_int_equal(running, 0);
    assert_int_equal(visits.having(0) + visits.having(1), 200);
  }
}

void more_loops_at_once_than_the_scheduler_has_room_for(void **) {
  constexpr int depth = 300;
  Counter leaves{0};
  const std::function<void(int)> descend = [&](int level) {
    assert_ok(parallel_for(root, 2, 1, [&](uint64_t begin, uint64_t end) {
      leaves += end - begin;
      sleep_us(50);
      if (begin == 0 && level < depth) {
        descend(level + 1);
      }
    }));
  };
  descend(1);
  assert_int_equal(leaves, 2 * depth);
}

void new_helpers_find_a_loop_behind_many_with_no_work_left(void **) {
  skip_with_one_worker();
  constexpr int depth = 250;
  const Device never_spinning = capped(root, workers, CPUDEV_SPIN_NONE);
  const std::thread::id caller = std::this_thread::get_id();
  const std::function<void(int)> descend = [&](int level) {
    if (level == depth) {
      // The helpers that know the outer loops leave meanwhile.
      sleep_us(300'000);
      on_threads_at_once(never_spinning, workers, [] {});
      return;
    }
    // Only the caller nests: a thread that waited for another's inner loop could not join this one.
    for (bool has_nested = false; !has_nested;) {
      assert_ok(parallel_for(never_spinning, 2, 1, [&](uint64_t, uint64_t) {
        sleep_us(50);
        if (std::this_thread::get_id() == caller && !std::exchange(has_nested, true)) {
          descend(level + 1);
        }
      }));
    }
  };
  descend(0);
}

} // namespace

int main(int argc, char **argv) {
  start(argc, argv);
  const CMUnitTest tests[] = {
      cmocka_unit_test(a_first_launch_of_two_long_items_runs_both_at_once),
      cmocka_unit_test(visits_each_item_once_from_multiples_of_the_grain),
      cmocka_unit_test(covers_random_ranges_from_many_callers),
      cmocka_unit_test(tiles_ranges_of_up_to_64_bits),
      cmocka_unit_test(uses_every_worker_each_with_its_own_index),
      cmocka_unit_test(a_capped_device_uses_each_of_its_threads),
      cmocka_unit_test(running_calls_never_share_an_index),
      cmocka_unit_test(loops_nest_and_keep_the_outer_index),
      cmocka_unit_test(a_loop_that_was_short_and_is_now_large_gets_every_worker),
      cmocka_unit_test(others_take_over_from_a_stalled_worker),
      cmocka_unit_test(a_failure_names_its_cause),
      cmocka_unit_test(nothing_is_running_when_a_failure_returns),
      cmocka_unit_test(more_loops_at_once_than_the_scheduler_has_room_for),
      cmocka_unit_test(new_helpers_find_a_loop_behind_many_with_no_work_left),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
