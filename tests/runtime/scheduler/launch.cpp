// Kernel launches: ranges, arguments, local memory and stacks, with and without a queue.
#include "harness/dispatch.hpp"
#include "harness/process.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

using namespace harness;

namespace {

using Axes = std::array<uint64_t, 3>;

cpudev_launch shaped(cpudev_kernel kernel, uint32_t rank, Axes size, Axes group, Axes offset) {
  cpudev_launch what = launch_of(kernel, 0);
  what.rank = rank;
  std::ranges::copy(size, what.global_size);
  std::ranges::copy(group, what.local_size);
  std::ranges::copy(offset, what.global_offset);
  return what;
}

void check_coverage(uint32_t rank, Axes size, Axes group, Axes offset) {
  Axes extent{1, 1, 1};
  Axes origin{};
  std::copy_n(size.begin(), rank, extent.begin());
  std::copy_n(offset.begin(), rank, origin.begin());
  Visits visits(extent[0] * extent[1] * extent[2]);
  const Kernel kernel = make_kernel([&](const auto &state, uint64_t first, uint64_t end) {
    assert_int_equal(state.rank, rank);
    assert_true(state.worker_index < workers);
    assert_true(group[0] == 0 || std::equal(&group[0], &group[0] + rank, state.local_size));
    for (cpudev_group g = cpudev_groups(&state, first, end); cpudev_next_group(&g);) {
      for (uint64_t z = g.begin[2] - origin[2]; z < g.end[2] - origin[2]; ++z) {
        for (uint64_t y = g.begin[1] - origin[1]; y < g.end[1] - origin[1]; ++y) {
          const uint64_t row = (z * extent[1] + y) * extent[0] - origin[0];
          visits.add(row + g.begin[0], row + g.end[0]);
        }
      }
    }
  });
  const cpudev_launch what = shaped(kernel, rank, size, group, offset);
  assert_ok(cpudev_device_launch(root, &what));
  assert_true(visits.all(1));
  assert_ok(cpudev_event_wait(launch(make_queue(), what)));
  assert_true(visits.all(2));
}

void odd_ranges_run_each_item_once(void **) {
  constexpr uint64_t far = uint64_t{1} << 40;
  check_coverage(1, {0}, {}, {});
  check_coverage(3, {5, 0, 5}, {}, {});
  check_coverage(1, {1}, {64}, {});
  check_coverage(1, {100'003}, {}, {far});
  check_coverage(1, {1009}, {64}, {UINT64_MAX - 1009});
  check_coverage(2, {101, 37, 99}, {16, 8, 99}, {far, 3, 99});
  check_coverage(3, {13, 11, 7}, {4, 4, 4}, {1, far, 2});
}

void random_ranges_run_each_item_once(void **) {
  uint64_t seed = 2;
  const auto axes = [&](uint64_t least, uint64_t most) {
    const auto one = [&] { return least + next_random(&seed) % (most - least + 1); };
    return Axes{one(), one(), one()};
  };
  for (uint32_t round = 0; round < 120; ++round) {
    const Axes size = axes(1, 30);
    const Axes group = round % 2 == 0 ? Axes{} : axes(1, 9);
    check_coverage(1 + round % 3, size, group, axes(0, uint64_t{1} << 50));
  }
}

/// Launches `groups` groups of 3 items, and checks that calls start at multiples of `multiple`.
void check_grain(uint64_t vector_items, uint64_t groups, uint64_t multiple) {
  auto desc = sized<cpudev_kernel_desc>();
  desc.vector_items = vector_items;
  Visits visits(groups);
  Counter misplaced{0};
  const auto body = [&](const auto &, uint64_t first, uint64_t end) {
    misplaced += first % multiple != 0;
    visits.add(first, end);
    // A quick launch would be one call.
    sleep_us(100);
  };
  const Kernel kernel = make_kernel(body, desc);
  const cpudev_launch what = launch_of(kernel, 3 * groups, 3);
  assert_ok(cpudev_device_launch(root, &what));
  assert_ok(cpudev_event_wait(launch(make_queue(), what)));
  assert_true(visits.all(2));
  assert_int_equal(misplaced, 0);
}

void calls_get_the_groups_that_fill_a_vector(void **) {
  const uint64_t threads = workers + 1;
  check_grain(21, threads * 7 * 4 + 3, 7);
  check_grain(32, threads * 11 * 4 + 1, 11);
}

Axes whole_group_for(Axes size) {
  Axes chosen{};
  const Kernel kernel = make_kernel([&](const auto &state, uint64_t first, uint64_t) {
    if (first == 0) {
      chosen = std::to_array(state.local_size);
    }
  });
  cpudev_launch what = shaped(kernel, 3, size, {}, {});
  what.flags = CPUDEV_LAUNCH_WHOLE_GROUPS;
  assert_ok(cpudev_device_launch(root, &what));
  return chosen;
}

void whole_groups_divide_the_range_and_suit_vectors(void **) {
  uint64_t seed = 3;
  for (uint32_t round = 0; round < 200; ++round) {
    const auto up_to = [&](uint64_t most) { return 1 + next_random(&seed) % most; };
    const Axes size{up_to(3000), up_to(1 + round % 50), up_to(1 + round % 3)};
    const Axes group = whole_group_for(size);
    assert_true(size[0] % group[0] == 0 && size[1] % group[1] == 0 && size[2] % group[2] == 0);
  }
  for (const Axes size : {Axes{1'000'000, 1, 1}, {1920, 1080, 1}, {64, 64, 64}, {8192, 1, 1}}) {
    const Axes group = whole_group_for(size);
    assert_int_equal(group[0] % 64, 0);
    assert_true(size[0] * size[1] * size[2] >= workers * group[0] * group[1] * group[2]);
  }
  assert_int_equal(whole_group_for({1021, 1021, 1})[0], 1021);
  assert_int_equal(whole_group_for({2, 1, 1})[0], workers == 1 ? 2 : 1);
  whole_group_for({0, 7, 1});
}

void ids_and_group_numbers_have_64_bits(void **) {
  constexpr uint64_t items = (uint64_t{1} << 32) + 1;
  for (const uint64_t group_size : {0, 1, 8191}) {
    std::atomic<uint64_t> covered{0};
    const Kernel kernel = make_kernel([&](const auto &state, uint64_t first, uint64_t end) {
      covered += std::min(end * state.local_size[0], items) - first * state.local_size[0];
    });
    assert_ok(cpudev_event_wait(launch(make_queue(), launch_of(kernel, items, group_size))));
    assert_true(covered == items);
  }
}

cpudev_parameter parameter(const char *name, uint32_t offset, uint32_t size,
                           uint32_t kind = CPUDEV_PARAMETER_VALUE) {
  auto made = sized<cpudev_parameter>();
  made.name = name;
  made.offset = offset;
  made.size = size;
  made.kind = kind;
  return made;
}

Kernel kernel_taking(const std::vector<cpudev_parameter> &parameters, KernelBody body,
                     cpudev_kernel_desc desc = sized<cpudev_kernel_desc>()) {
  desc.parameters = parameters.data();
  desc.parameter_count = static_cast<uint32_t>(parameters.size());
  return make_kernel(std::move(body), desc);
}

void arguments_are_copied_at_submission_and_aligned(void **) {
  const Queue queue = make_queue();
  for (const uint32_t size : {1, 4, 8, 32, 64, 65, 128, 129, 4096, 65536}) {
    std::vector<uint8_t> original(size);
    std::iota(original.begin(), original.end(), size);
    const Kernel kernel =
        kernel_taking({parameter("bytes", 0, size)}, [&](const auto &state, uint64_t, uint64_t) {
          assert_int_equal(
              reinterpret_cast<uintptr_t>(state.arguments) % (size % 32 == 0 ? 128 : 16), 0);
          assert_memory_equal(state.arguments, original.data(), size);
        });
    const Event hold = make_user_event();
    std::vector<uint8_t> given = original;
    const cpudev_argument argument{given.data(), size};
    cpudev_launch one_by_one = launch_of(kernel, 1);
    one_by_one.arguments = &argument;
    one_by_one.argument_count = 1;
    cpudev_launch packed = launch_of(kernel, 1);
    packed.packed_arguments = given.data();
    packed.packed_size = size;
    for (int round = 0; round < 4; ++round) {
      launch(queue, one_by_one, {hold});
      launch(queue, packed, {hold});
    }
    std::ranges::fill(given, 0);
    succeed(hold);
    assert_ok(cpudev_queue_finish(queue));
  }
}

void local_memory_is_aligned_and_never_shared(void **) {
  static constexpr size_t declared = 100;
  constexpr size_t extra = 33;
  constexpr std::array<uint64_t, 2> sizes{5, 70'000};
  auto desc = sized<cpudev_kernel_desc>();
  desc.local_memory_size = declared;
  Rendezvous all{workers};
  const auto body = [&](const cpudev_kernel_state &state, uint64_t, uint64_t) {
    assert_int_equal(state.local_memory_size, declared + extra);
    const auto *offsets = static_cast<const uint64_t *>(state.arguments);
    const std::pair<uint64_t, uint64_t> areas[] = {
        {0, declared + extra}, {offsets[0], sizes[0]}, {offsets[1], sizes[1]}};
    auto *memory = static_cast<uint8_t *>(state.local_memory);
    for (uint8_t mark = state.worker_index * 3; const auto &[offset, size] : areas) {
      assert_int_equal(reinterpret_cast<uintptr_t>(memory + offset) % CPUDEV_LOCAL_ALIGNMENT, 0);
      memset(memory + offset, mark++, size);
    }
    // A launch inside this one needs memory of its own.
    const Kernel inner = make_kernel(
        [](const auto &own, uint64_t, uint64_t) { memset(own.local_memory, 0xff, declared); },
        desc);
    const cpudev_launch nested = launch_of(inner, 1);
    all.meet();
    assert_ok(cpudev_device_launch(root, &nested));
    for (uint8_t mark = state.worker_index * 3; const auto &[offset, size] : areas) {
      assert_int_equal(std::count(memory + offset, memory + offset + size, mark++), size);
    }
  };
  const Kernel kernel = kernel_taking(
      {parameter("a", 0, 8, CPUDEV_PARAMETER_LOCAL), parameter("b", 8, 8, CPUDEV_PARAMETER_LOCAL)},
      body, desc);
  cpudev_launch what = launch_of(kernel, uint64_t{77} * workers, 77);
  what.local_memory_size = extra;
  what.packed_arguments = sizes.data();
  what.packed_size = sizeof sizes;
  assert_ok(cpudev_device_launch(root, &what));
}

void item_memory_is_aligned_and_never_shared(void **) {
  constexpr uint64_t group = 79;
  static constexpr size_t per_item = 1000;
  static constexpr size_t size = per_item * (128 + 64);
  for (const uint64_t local_size : {0, 5}) {
    auto desc = sized<cpudev_kernel_desc>();
    desc.item_memory_size = per_item;
    desc.local_memory_size = local_size;
    Rendezvous all{workers};
    const auto body = [&](const cpudev_kernel_state &state, uint64_t, uint64_t) {
      assert_int_equal(reinterpret_cast<uintptr_t>(state.item_memory) % CPUDEV_LOCAL_ALIGNMENT, 0);
      assert_int_equal(state.local_memory != nullptr, local_size != 0);
      auto *memory = static_cast<uint8_t *>(state.item_memory);
      std::fill_n(memory, size, state.worker_index);
      std::fill_n(static_cast<uint8_t *>(state.local_memory), local_size, 0xff);
      all.meet();
      assert_int_equal(std::count(memory, memory + size, state.worker_index), size);
    };
    const Kernel kernel = make_kernel(body, desc);
    const uint64_t items = group + local_size;
    const cpudev_launch what = launch_of(kernel, items * workers, items);
    assert_ok(cpudev_device_launch(root, &what));
  }
  const Kernel plain =
      make_kernel([](const auto &state, uint64_t, uint64_t) { assert_null(state.item_memory); });
  assert_ok(cpudev_event_wait(launch(make_queue(), launch_of(plain, 1))));
}

/// Touches each page on the way down, as a stack must be used.
void use_stack(size_t size) {
  auto *bytes = static_cast<volatile char *>(__builtin_alloca(size));
  for (size_t left = size; left != 0; left -= 4096) {
    bytes[left - 1] = 1;
  }
}

void a_kernel_gets_the_stack_that_it_declares_on_any_thread(void **) {
  for (const size_t size : {64 << 10, 1 << 20, 12 << 20}) {
    auto desc = sized<cpudev_kernel_desc>();
    desc.stack_size = size;
    const Kernel kernel =
        make_kernel([&](const auto &, uint64_t, uint64_t) { use_stack(size); }, desc);
    const cpudev_launch what = launch_of(kernel, uint64_t{3} * 8192, 8192);
    const auto caller = [&] {
      assert_ok(cpudev_device_launch(root, &what));
      assert_ok(cpudev_event_wait(launch(make_queue(), what)));
      assert_ok(watch(launch(make_queue(), what)));
    };
    const Thread small(caller, 128 << 10);
  }
}

void a_bad_launch_is_refused_and_its_keep_alive_destroyed(void **) {
  const auto never = [](const auto &, uint64_t, uint64_t) { must_not_run(); };
  auto desc = sized<cpudev_kernel_desc>();
  desc.required_group_size[0] = 8;
  const Kernel kernel = kernel_taking(
      {parameter("scale", 0, 4), parameter("tile", 8, 8, CPUDEV_PARAMETER_LOCAL)}, never, desc);
  constexpr uint64_t half = uint64_t{1} << 32;
  static constexpr float value = 0;
  using Launch = cpudev_launch;
  using Argument = cpudev_argument;
  const struct {
    cpudev_status status;
    const char *message;
    void (*spoil)(Launch &, Argument *);
  } cases[] = {
      {CPUDEV_ERROR_INVALID_RANGE, "rank is 4", [](Launch &l, Argument *) { l.rank = 4; }},
      {CPUDEV_ERROR_INVALID_RANGE, "overflow",
       [](Launch &l, Argument *) { l.global_offset[1] = UINT64_MAX; }},
      {CPUDEV_ERROR_INVALID_RANGE, "overflow",
       [](Launch &l, Argument *) { l.global_size[0] = l.global_size[1] = half; }},
      {CPUDEV_ERROR_INVALID_GROUP_SIZE, "8 x 0",
       [](Launch &l, Argument *) { l.local_size[1] = 0; }},
      {CPUDEV_ERROR_INVALID_GROUP_SIZE, "requires",
       [](Launch &l, Argument *) { l.local_size[0] = 4; }},
      {CPUDEV_ERROR_INVALID_GROUP_SIZE, "do not divide",
       [](Launch &l, Argument *) {
         l.flags = CPUDEV_LAUNCH_WHOLE_GROUPS;
         l.global_size[0] = 17;
       }},
      {CPUDEV_ERROR_INVALID_ARGUMENTS, "takes 2",
       [](Launch &l, Argument *) { --l.argument_count; }},
      {CPUDEV_ERROR_INVALID_ARGUMENTS, "scale", [](Launch &, Argument *a) { a[0].size = 8; }},
      {CPUDEV_ERROR_INVALID_ARGUMENTS, "scale", [](Launch &, Argument *a) { a[0].value = {}; }},
      {CPUDEV_ERROR_INVALID_ARGUMENTS, "tile", [](Launch &, Argument *a) { a[1].value = &value; }},
      {CPUDEV_ERROR_INVALID_ARGUMENTS, "both",
       [](Launch &l, Argument *) { l.packed_arguments = &l; }},
      {CPUDEV_ERROR_INVALID_ARGUMENTS, "16 bytes",
       [](Launch &l, Argument *) {
         l.argument_count = 0;
         l.packed_arguments = &value;
         l.packed_size = 4;
       }},
      {CPUDEV_ERROR_INVALID_NULL_POINTER, "arguments",
       [](Launch &l, Argument *) { l.arguments = nullptr; }},
      {CPUDEV_ERROR_INVALID_NULL_POINTER, "packed_arguments",
       [](Launch &l, Argument *) { l.packed_size = 16; }},
      {CPUDEV_ERROR_LIMIT_EXCEEDED, "local memory",
       [](Launch &, Argument *a) { a[1].size = SIZE_MAX; }},
      {CPUDEV_ERROR_LIMIT_EXCEEDED, "local memory",
       [](Launch &l, Argument *) { l.local_memory_size = UINT64_MAX; }},
      {CPUDEV_ERROR_INVALID_ENUMERATION, "flags",
       [](Launch &l, Argument *) { l.flags = 1U << 30; }},
      {CPUDEV_ERROR_UNSUPPORTED_FEATURE, "reserved", [](Launch &l, Argument *) { l.reserved = 1; }},
      {CPUDEV_ERROR_INVALID_NULL_HANDLE, "kernel", [](Launch &l, Argument *) { l.kernel = {}; }},
  };
  const Queue queue = make_queue();
  for (const auto &[status, message, spoil] : cases) {
    Counter destroyed{0};
    cpudev_argument arguments[] = {CPUDEV_ARGUMENT(value), CPUDEV_LOCAL_ARGUMENT(64)};
    cpudev_launch what = shaped(kernel, 2, {16, 16}, {8, 1}, {});
    what.arguments = arguments;
    what.argument_count = 2;
    what.keep_alive = &destroyed;
    what.destroy = count_destruction;
    spoil(what, arguments);
    cpudev_event untouched{99};
    assert_fails(cpudev_device_launch(root, &what), status, message);
    assert_fails(cpudev_queue_launch(queue, &what, 0, nullptr, &untouched), status, message);
    assert_int_equal(untouched.id, 99);
    assert_int_equal(destroyed, 2);
  }
  assert_ok(cpudev_event_wait(call(queue, [] {})));
  assert_ok(cpudev_queue_finish(queue));
}

} // namespace

int main(int argc, char **argv) {
  start(argc, argv);
  const CMUnitTest tests[] = {
      // These two need every worker. They come first, and no two of their launches have one group
      // size, so that the library cannot take any for a quick one.
      cmocka_unit_test(local_memory_is_aligned_and_never_shared),
      cmocka_unit_test(item_memory_is_aligned_and_never_shared),
      cmocka_unit_test(odd_ranges_run_each_item_once),
      cmocka_unit_test(random_ranges_run_each_item_once),
      cmocka_unit_test(calls_get_the_groups_that_fill_a_vector),
      cmocka_unit_test(whole_groups_divide_the_range_and_suit_vectors),
      cmocka_unit_test(ids_and_group_numbers_have_64_bits),
      cmocka_unit_test(arguments_are_copied_at_submission_and_aligned),
      cmocka_unit_test(a_kernel_gets_the_stack_that_it_declares_on_any_thread),
      cmocka_unit_test(a_bad_launch_is_refused_and_its_keep_alive_destroyed),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
