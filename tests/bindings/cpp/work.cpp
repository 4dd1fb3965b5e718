// Loops, queues, events, graphs and memory.
#include <numeric>

#include "bindings/cpp/expect.hpp"

using namespace cpudev;
using namespace std::chrono_literals;

namespace {

bool all_equal(const std::vector<int> &values, int wanted) {
  return std::all_of(values.begin(), values.end(), [=](int value) { return value == wanted; });
}

void loops_visit_each_item_once(void **) {
  const device cpu = default_device();
  const std::uint32_t units = cpu.get_info<info::max_compute_units>();
  std::vector<int> visits(100'003);
  std::atomic<bool> wrong{false};
  parallel_for(visits.size(), [&](auto i) { ++visits[i]; });
  cpu.parallel_for(
      visits.size(),
      [&](std::uint64_t begin, std::uint64_t end) {
        if (begin % 7 != 0 || worker_index() >= units || may_wait()) {
          wrong = true;
        }
        std::for_each(visits.data() + begin, visits.data() + end, [](int &count) { ++count; });
      },
      7);
  assert_true(all_equal(visits, 2) && !wrong);
}

void ranges_keep_to_the_cap_of_the_device(void **) {
  std::atomic<std::uint64_t> items_in_short_ranges{0};
  default_device().with_max_range(3).parallel_for(
      5000, [&](std::uint64_t begin, std::uint64_t end) {
        items_in_short_ranges += end - begin <= 3 ? end - begin : 0;
      });
  assert_int_equal(items_in_short_ranges, 5000);
  assert_throws(invalid_size, "max_range", default_device().with_max_range(0));
}

void reductions_take_numbers_and_containers(void **) {
  const auto add_index = [](std::uint64_t &sum, std::uint64_t i) { sum += i; };
  assert_int_equal(parallel_reduce(1001, std::uint64_t{0}, add_index, std::plus<>()), 500'500);

  using list = std::vector<std::uint64_t>;
  const auto collect = [](list &all, std::uint64_t begin, std::uint64_t end) {
    if (end > 5000) {
      throw std::length_error("too many");
    }
    for (; begin < end; ++begin) {
      all.push_back(begin);
    }
  };
  const auto join = [](list &left, const list &right) {
    left.insert(left.end(), right.begin(), right.end());
  };
  list wanted(5000);
  std::iota(wanted.begin(), wanted.end(), 0);
  assert_true(parallel_reduce(5000, list(), collect, join) == wanted);
  assert_true(parallel_reduce(0, list{7}, collect, join) == list{7});
  bool was_thrown = false;
  try {
    parallel_reduce(6000, list(), collect, join);
  } catch (const std::length_error &) {
    was_thrown = true;
  }
  assert_true(was_thrown);
}

void scans_hand_each_item_its_prefix(void **) {
  std::vector<std::string> prefixes(300);
  const auto append = [](std::string &text, std::uint64_t i) { text += std::to_string(i); };
  const std::string whole = parallel_scan(prefixes.size(), std::string(), append, std::plus<>(),
                                          [&](std::string &text, std::uint64_t i) {
                                            prefixes[i] = text;
                                            append(text, i);
                                          });
  std::string wanted;
  for (std::uint64_t i = 0; i < prefixes.size(); ++i) {
    assert_true(prefixes[i] == wanted);
    append(wanted, i);
  }
  assert_true(whole == wanted);
}

void any_run_of_a_box_has_its_ids_in_order(void **) {
  std::uint64_t seed = 5;
  for (int round = 0; round < 200; ++round) {
    const range box{next_random(&seed) % 5 + 1, next_random(&seed) % 5 + 1,
                    next_random(&seed) % 9 + 1};
    std::uint64_t next = next_random(&seed) % box.size();
    const std::uint64_t end = next + next_random(&seed) % (box.size() - next + 1);
    detail::flatten(box, [&](id<3> item) {
      assert_true(item[1] < box[1] && item[2] < box[2]);
      assert_int_equal((item[0] * box[1] + item[1]) * box[2] + item[2], next++);
    })(next, end);
    assert_int_equal(next, end);
  }
}

void loops_cover_ranges(void **) {
  const range shape{301, 17};
  std::vector<int> visits(shape.size());
  const auto visit = [&](id<2> item) { ++visits[item[0] * 17 + item[1]]; };
  parallel_for(shape, visit);
  parallel_for(range{5, 0}, visit);
  queue(default_device()).parallel_for(shape, visit).wait();
  assert_true(all_equal(visits, 2));
  assert_throws(invalid_range, "negative", range{-1, 2});
  assert_throws(invalid_range, "2^64", parallel_for(range{UINT64_MAX, 2}, visit));
}

void a_blocking_loop_throws_what_its_body_threw(void **) {
  struct own {
    std::uint64_t index;
  };
  std::uint64_t caught = 0;
  try {
    parallel_for(100'000, [](std::uint64_t i) {
      if (i % 1000 == 999) {
        throw own{i};
      }
    });
  } catch (const own &thrown) {
    caught = thrown.index;
  }
  assert_int_equal(caught % 1000, 999);
}

void a_queued_exception_fails_its_event_and_dependants(void **) {
  const queue work(default_device());
  const event failed = work.parallel_for(9, [](std::uint64_t) { throw std::logic_error("oops"); });
  const event dependant = work.after(failed).marker();
  assert_throws(kernel_failed, "oops", failed.wait());
  assert_throws(dependency_failed, "", dependant.wait());
  assert_throws(kernel_failed, "oops", work.finish());
  assert_throws(kernel_failed, "WAIT_FORBIDDEN", work.call([&] { work.finish(); }).wait());
}

void lambdas_are_destroyed_once_even_when_rejected(void **) {
  const auto token = std::make_shared<int>();
  const queue work(default_device());
  work.call([token, move_only = std::unique_ptr<int>()]() mutable { ++*token; });
  work.without_event().parallel_for(1, [token](std::uint64_t) { ++*token; });
  work.finish();
  assert_throws(invalid_null_handle, "", queue().call([token] {}));
  assert_throws(invalid_null_handle, "",
                work.after(event()).parallel_for(1, [token](std::uint64_t) {}));
  assert_throws(invalid_null_handle, "", event().on_complete([token](status, std::string_view) {}));
  assert_int_equal(*token, 2);
  assert_int_equal(token.use_count(), 1);
}

void commands_wait_for_their_lists(void **) {
  queue_options options;
  options.out_of_order = options.profiling = true;
  const device cpu = default_device();
  const queue work(cpu, options);
  const user_event gate = user_event::create();
  const auto before = cpu.get_timestamps().host;
  int value = 1;
  const event first = work.after(gate).call([&] { value += 2; });
  const event second = work.after(std::vector<event>{gate, first}).call([&] { value *= 5; });
  work.after(second).without_event().barrier();
  assert_false(second.wait_for(-1s) || second.wait_for(1ms));
  assert_true(second.state() == event_state::queued);
  gate.signal();
  assert_true(second.wait_for(std::chrono::hours::max()));
  work.finish();
  assert_int_equal(value, 15);
  assert_true(before <= first.times().queued && first.times().ended <= second.times().started);
}

void callbacks_learn_the_result(void **) {
  std::string told;
  const user_event gate = user_event::create();
  gate.on_complete([&](status result, std::string_view message) {
    told = to_string(result) + std::string(message);
  });
  gate.signal(status::system, "no disk");
  assert_true(told.find("CPUDEV_ERROR_SYSTEM") == 0 && told.find("no disk") != std::string::npos);
  assert_throws(system, "no disk", gate.wait_for(0s));
  const user_event other = user_event::create();
  other.cancel();
  assert_throws(cancelled, "", other.wait());
}

void a_host_function_tells_of_its_start_and_waits(void **) {
  queue_options options;
  options.calls_may_wait = true;
  const queue work(default_device(), options);
  const user_event gate = user_event::create();
  const user_event has_started = user_event::create();
  const event waiting = work.after(gate).call([&] { has_started.wait(); });
  waiting.on_state(event_state::running, [&](status result, std::string_view) {
    cpudev_user_event_signal(has_started.get(), cpudev_status(result), nullptr);
  });
  gate.signal();
  assert_true(waiting.wait_for(30s));
}

void graphs_replay(void **) {
  queue_options options;
  options.record_into = graph::create();
  std::vector<int> values(64);
  const queue recorder(default_device(), options);
  recorder.parallel_for(values.size(), [&](std::size_t i) { ++values[i]; });
  options.record_into.finalize();
  const queue work(default_device());
  work.replay(options.record_into);
  work.replay(options.record_into).wait();
  assert_true(all_equal(values, 2));
}

template <class Runner> void transfer(const Runner &runner, const queue &work) {
  std::vector<int> source(12);
  std::iota(source.begin(), source.end(), 0);
  std::vector<int> target(10);
  rect column;
  column.row_size = sizeof(int);
  column.rows = column.slices = 2;
  column.source_row_pitch = 2 * sizeof(int);
  column.source_slice_pitch = 6 * sizeof(int);
  runner.fill(target.data(), -1, 9);
  runner.copy(target.data(), &source[9], 3);
  runner.copy_rect(&target[4], &source[1], column);
  work.prefetch(source.data(), 8).wait();
  assert_true((target == std::vector{9, 10, 11, -1, 1, 3, 7, 9, -1, 0}));
  assert_throws(invalid_size, "overflow", runner.fill(target.data(), 0, SIZE_MAX / 2));
}

void transfers_count_elements(void **) {
  const queue work(default_device());
  transfer(default_device(), work);
  transfer(work, work);
}

void buffers_are_freed_with_their_last_copy(void **) {
  memory_options options;
  options.alignment = 4096;
  buffer<double> first(default_device().capped({1}), 5, options);
  const double *data = first.data();
  buffer<double> second = first;
  first = {};
  prefetch(data, 40);
  assert_int_equal(get_memory_info<memory_info::size>(data + 4), 40);
  assert_int_equal(reinterpret_cast<std::uintptr_t>(data) % 4096, 0);
  assert_int_equal(get_memory_info<memory_info::device>(data).get_info<info::max_compute_units>(),
                   1);
  second = {};
  assert_throws(not_found, "", get_memory_info<memory_info::size>(data));
  assert_true(buffer<int>(default_device(), 0) && !first);
  options.alignment = 3;
  assert_throws(invalid_value, "align", buffer<double>(default_device(), 1, options));
}

void containers_take_the_allocator(void **) {
  struct alignas(512) wide {
    int value;
  };
  std::vector<wide, allocator<wide>> values(3, wide{7});
  values.resize(100);
  assert_int_equal(values[2].value, 7);
  assert_int_equal(get_memory_info<memory_info::alignment>(values.data()) % 512, 0);
  bool refused = false;
  try {
    (void)allocator<int>().allocate(SIZE_MAX / 4);
  } catch (const std::bad_alloc &) {
    refused = true;
  }
  assert_true(refused);
}

} // namespace

int main() {
  const CMUnitTest tests[]{
      cmocka_unit_test(loops_visit_each_item_once),
      cmocka_unit_test(ranges_keep_to_the_cap_of_the_device),
      cmocka_unit_test(reductions_take_numbers_and_containers),
      cmocka_unit_test(scans_hand_each_item_its_prefix),
      cmocka_unit_test(any_run_of_a_box_has_its_ids_in_order),
      cmocka_unit_test(loops_cover_ranges),
      cmocka_unit_test(a_blocking_loop_throws_what_its_body_threw),
      cmocka_unit_test(a_queued_exception_fails_its_event_and_dependants),
      cmocka_unit_test(lambdas_are_destroyed_once_even_when_rejected),
      cmocka_unit_test(commands_wait_for_their_lists),
      cmocka_unit_test(callbacks_learn_the_result),
      cmocka_unit_test(a_host_function_tells_of_its_start_and_waits),
      cmocka_unit_test(graphs_replay),
      cmocka_unit_test(transfers_count_elements),
      cmocka_unit_test(buffers_are_freed_with_their_last_copy),
      cmocka_unit_test(containers_take_the_allocator),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
