// Replaces operator new, to fail each allocation in turn and to show where there is none.
#include "harness/dispatch.hpp"
#include "harness/process.hpp"

#include <cstdlib>
#include <new>

using namespace harness;

namespace {

std::atomic<uint64_t> allocations{0};
/// The numbers of the allocations that fail.
std::atomic<uint64_t> first_failing{UINT64_MAX};
std::atomic<uint64_t> failing_count{0};

void *allocate(size_t size, size_t alignment) {
  const uint64_t number = allocations++;
  const uint64_t first = first_failing;
  void *memory = nullptr;
  if ((number >= first && number - first < failing_count) ||
      posix_memalign(&memory, std::max(alignment, alignof(max_align_t)), size) != 0) {
    throw std::bad_alloc();
  }
  return memory;
}

} // namespace

void *operator new(size_t size) { return allocate(size, 1); }
void *operator new[](size_t size) { return allocate(size, 1); }
void *operator new(size_t size, std::align_val_t to) { return allocate(size, size_t(to)); }
void *operator new[](size_t size, std::align_val_t to) { return allocate(size, size_t(to)); }
void operator delete(void *memory) noexcept { free(memory); }
void operator delete[](void *memory) noexcept { free(memory); }
void operator delete(void *memory, size_t) noexcept { free(memory); }
void operator delete[](void *memory, size_t) noexcept { free(memory); }
void operator delete(void *memory, std::align_val_t) noexcept { free(memory); }
void operator delete[](void *memory, std::align_val_t) noexcept { free(memory); }
void operator delete(void *memory, size_t, std::align_val_t) noexcept { free(memory); }
void operator delete[](void *memory, size_t, std::align_val_t) noexcept { free(memory); }

namespace {

/// Repeats a call with its first allocation failing, then its second, and so on until it succeeds.
template <class Call> void starve(Call call, cpudev_status expected = CPUDEV_SUCCESS) {
  for (uint64_t spared = 0;; ++spared) {
    first_failing = allocations + spared;
    const cpudev_status status = call();
    const bool was_starved = allocations > first_failing.exchange(UINT64_MAX);
    if (status == expected) {
      return;
    }
    assert_true(was_starved);
    assert_fails(status, CPUDEV_ERROR_OUT_OF_MEMORY, "memory");
  }
}

struct Tally {
  uint32_t handed_over = 0;
  Counter destroyed{0};
  Counter items{0};

  Tally *user() {
    ++handed_over;
    return this;
  }
  static void destroy(void *self) { ++static_cast<Tally *>(self)->destroyed; }
  static int32_t run(void *self, uint64_t begin, uint64_t end) {
    return count_items(&static_cast<Tally *>(self)->items, begin, end);
  }
};

/// Submits 150 items in commands of each kind, enough of them to make the library's pools grow.
void submit_starved(cpudev_queue queue, cpudev_kernel kernel, Tally &tally, cpudev_event after) {
  static const char bytes[1000] = {};
  const cpudev_event list[] = {after, after, after};
  for (int round = 0; round < 50; ++round) {
    starve([&] {
      cpudev_launch what = launch_of(kernel, 1);
      what.packed_arguments = bytes;
      what.packed_size = sizeof bytes;
      what.keep_alive = tally.user();
      what.destroy = Tally::destroy;
      return cpudev_queue_launch(queue, &what, 3, list, nullptr);
    });
    starve([&] {
      return cpudev_queue_parallel_for(queue, 2, 1, Tally::run, tally.user(), Tally::destroy, 3,
                                       list, nullptr);
    });
    starve([&] { return cpudev_queue_barrier(queue, 0, nullptr, Event().out()); });
  }
}

void run_starved(cpudev_device device, cpudev_queue_flags flags) {
  Tally tally;
  {
    Kernel kernel;
    auto desc = sized<cpudev_kernel_desc>();
    desc.name = "a name that is too long to be kept in place";
    desc.argument_size = 1000;
    desc.entry = [](const cpudev_kernel_state *state, uint64_t first, uint64_t end) {
      return Tally::run(state->user, first, end);
    };
    starve([&] { return cpudev_kernel_create(&desc, tally.user(), Tally::destroy, kernel.out()); });
    starve([&] { return cpudev_parallel_for(device, 1000, 0, Tally::run, &tally); });

    Queue queue;
    Queue recorder;
    Graph graph;
    Event hold;
    Event recorded;
    auto options = sized<cpudev_queue_options>();
    options.flags = flags;
    starve([&] { return cpudev_queue_create(device, &options, queue.out()); });
    starve([&] { return cpudev_graph_create(graph.out()); });
    options.record_into = graph;
    starve([&] { return cpudev_queue_create(device, &options, recorder.out()); });
    starve([&] { return cpudev_queue_marker(recorder, 0, nullptr, recorded.out()); });
    submit_starved(recorder, kernel, tally, recorded);
    starve([&] { return cpudev_graph_finalize(graph); });

    starve([&] { return cpudev_user_event_create(hold.out()); });
    const auto ignore = [](void *, cpudev_status, const char *) {};
    starve([&] { return cpudev_event_on_complete(hold, ignore, tally.user(), Tally::destroy); });
    submit_starved(queue, kernel, tally, hold);
    for (int round = 0; round < 4; ++round) {
      starve([&] { return cpudev_queue_replay(queue, graph, 0, nullptr, nullptr); });
    }
    starve([&] { return cpudev_user_event_signal(hold, CPUDEV_SUCCESS, nullptr); });
    starve([&] { return cpudev_queue_finish(queue); });

    const Event failed = failing_call(queue, "a reason that is too long to be kept in place");
    starve([&] { return cpudev_event_wait(failed); }, CPUDEV_ERROR_KERNEL_FAILED);
  }
  assert_int_equal(tally.items, 1000 + 5 * 150);
  assert_int_equal(tally.destroyed, tally.handed_over);
}

void starve_everything() {
  cpudev_platform platform;
  starve([&] { return cpudev_platform_get(1, &platform, nullptr); });
  open_root();
  const cpudev_partition_property one_each{CPUDEV_PARTITION_EQUALLY, 1};
  const cpudev_partition_request request{sizeof request, 1, &one_each};
  Device device;
  if (single_cpu_parts().empty()) {
    starve([&] { return cpudev_device_create_capped(root, nullptr, device.out()); });
  } else {
    starve([&] { return cpudev_device_partition(root, &request, 1, device.out(), nullptr); });
  }
  cpudev_program program;
  starve([&] { return cpudev_program_load_file(root, GUEST_LIBRARY, &program); });
  starve([&] { return cpudev_program_get_kernel(program, "stay", Kernel().out()); });
  starve([&] { return cpudev_program_release(program); });
  void *memory = nullptr;
  starve([&] { return cpudev_memory_allocate(device, 1 << 20, nullptr, &memory); });
  starve([&] { return cpudev_device_fill(root, memory, "pattern", 8, 1 << 20); });
  starve([&] { return cpudev_memory_free(memory); });
  for (const cpudev_queue_flags flags : both_kinds) {
    run_starved(root, flags);
  }
}

// These two come first and fork, so that each sees the library start.
void any_one_allocation_may_fail(void **) {
  failing_count = 1;
  in_child(starve_everything);
}

void memory_may_run_out_at_any_allocation(void **) {
  failing_count = UINT64_MAX;
  in_child(starve_everything);
}

/// Whether a thousand calls in a row allocate nothing, once the library's pools have filled.
bool settles_to_no_allocation(const std::function<cpudev_status()> &step) {
  for (int attempt = 0; attempt < 100; ++attempt) {
    const uint64_t before = allocations;
    for (int i = 0; i < 1000; ++i) {
      assert_ok(step());
    }
    if (allocations == before) {
      return true;
    }
  }
  return false;
}

void small_blocking_launches_stay_on_the_caller_and_allocate_nothing(void **) {
  open_root();
  const pthread_t caller = pthread_self();
  const Kernel kernel = make_kernel([](const auto &, uint64_t, uint64_t) {});
  const cpudev_launch what = launch_of(kernel, 512);
  assert_true(settles_to_no_allocation([&] { return cpudev_device_launch(root, &what); }));
  // Work on another thread counts as an allocation. A preempted launch looks long, and may
  // rightly get help.
  const auto body = [](void *thread, uint64_t, uint64_t) {
    allocations += pthread_equal(pthread_self(), *static_cast<pthread_t *>(thread)) ? 0 : 1;
    return 0;
  };
  assert_true(settles_to_no_allocation(
      [&] { return cpudev_parallel_for(root, 512, 0, body, const_cast<pthread_t *>(&caller)); }));
}

void replays_allocate_nothing(void **) {
  open_root();
  for (const cpudev_queue_flags flags : both_kinds) {
    const Graph graph = make_graph();
    const Queue recorder = make_recorder(graph, flags);
    const Kernel kernel = make_kernel([](const auto &, uint64_t, uint64_t) {});
    for (int i = 0; i < 20; ++i) {
      i % 5 == 4 ? barrier(recorder) : launch(recorder, launch_of(kernel, 512));
    }
    assert_ok(cpudev_graph_finalize(graph));
    const Queue queue = make_queue();
    assert_true(settles_to_no_allocation([&] { return cpudev_event_wait(replay(queue, graph)); }));
  }
}

void a_million_queued_launches_keep_memory_flat(void **) {
  open_root();
  const Kernel kernel = make_kernel([](const auto &, uint64_t, uint64_t) {});
  const cpudev_launch what = launch_of(kernel, 1);
  const Queue queue = make_queue();
  const uint64_t before = allocations;
  for (int i = 1; i <= 1'000'000; ++i) {
    assert_ok(cpudev_queue_launch(queue, &what, 0, nullptr, Event().out()));
    if (i % 50 == 0) {
      assert_ok(cpudev_queue_finish(queue));
    }
  }
  // Each thread may keep a few batches of free commands.
  assert_in_range(allocations - before, 0, 10 + 4 * workers);
}

} // namespace

int main(int argc, char **argv) {
  configure(argc, argv);
  const CMUnitTest tests[] = {
      cmocka_unit_test(any_one_allocation_may_fail),
      cmocka_unit_test(memory_may_run_out_at_any_allocation),
      cmocka_unit_test(small_blocking_launches_stay_on_the_caller_and_allocate_nothing),
      cmocka_unit_test(replays_allocate_nothing),
      cmocka_unit_test(a_million_queued_launches_keep_memory_flat),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
