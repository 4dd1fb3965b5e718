// Every call that takes a handle, a wait list or a size-prefixed struct, given a bad one.
#include "harness/dispatch.hpp"
#include "harness/process.hpp"

#include <array>

using namespace harness;

namespace {

enum class Kind : uint8_t { platform, device, program, kernel, queue, event, graph };
constexpr const char *kind_names[] = {"platform", "device", "program", "kernel",
                                      "queue",    "event",  "graph"};

/// A valid and a released handle of each kind.
std::array<uint64_t, COUNT_OF(kind_names)> live;
std::array<uint64_t, COUNT_OF(kind_names)> stale;

uint64_t live_id(Kind kind) { return live[static_cast<size_t>(kind)]; }

/// Destructors given to calls, and destructors run.
uint32_t handed_over;
Counter destroyed;

void *user_data() {
  ++handed_over;
  return &destroyed;
}

int32_t do_nothing(const cpudev_kernel_state *, uint64_t, uint64_t) { return 0; }

const cpudev_launch *launch_for(uint64_t kernel = live_id(Kind::kernel)) {
  static cpudev_launch what;
  what = launch_of({kernel}, 1);
  what.keep_alive = user_data();
  what.destroy = count_destruction;
  return &what;
}

const cpudev_queue_options *recording_into(uint64_t graph) {
  static auto options = sized<cpudev_queue_options>();
  options.record_into = {graph};
  return &options;
}

cpudev_kernel_desc desc = sized<cpudev_kernel_desc>();
const cpudev_kernel_desc *const descs[] = {&desc};
const cpudev_library table{sizeof table, CPUDEV_FORMAT_VERSION, 1, 0, "native_cpu", descs, nullptr};
const cpudev_library *const tables[] = {&table, nullptr};
const cpudev_binary binary{sizeof binary, 0, nullptr, nullptr, 0, &table};
const cpudev_partition_property equally{CPUDEV_PARTITION_EQUALLY, 1};
const cpudev_partition_request split{sizeof split, 1, &equally};
const cpudev_rect rect{sizeof rect, 2, 1, 1, 1, 1, 1, 1, 1};
char from[1];
char to[1];

/// Somewhere for an output of any type.
struct {
  template <class T> operator T *() const {
    static T value;
    return &value;
  }
} out;

std::array<uint64_t, COUNT_OF(kind_names)> make_one_of_each() {
  cpudev_platform platform;
  cpudev_device device;
  cpudev_program program;
  cpudev_kernel kernel;
  cpudev_queue queue;
  cpudev_event event;
  cpudev_graph graph;
  assert_ok(cpudev_platform_get(1, &platform, nullptr));
  assert_ok(cpudev_device_create_capped(root, nullptr, &device));
  assert_ok(cpudev_program_load_linked(root, tables, &program));
  assert_ok(cpudev_kernel_create(&desc, nullptr, nullptr, &kernel));
  assert_ok(cpudev_queue_create(root, nullptr, &queue));
  assert_ok(cpudev_queue_marker(queue, 0, nullptr, &event));
  assert_ok(cpudev_graph_create(&graph));
  assert_ok(cpudev_graph_finalize(graph));
  return {platform.id, device.id, program.id, kernel.id, queue.id, event.id, graph.id};
}

/// The live objects come second, so that they reuse the slots of the released ones.
void make_handles() {
  desc.name = "nothing";
  desc.entry = do_nothing;
  stale = make_one_of_each();
  ++stale[0]; // The platform cannot be released.
  assert_ok(cpudev_device_release({stale[1]}));
  assert_ok(cpudev_program_release({stale[2]}));
  assert_ok(cpudev_kernel_release({stale[3]}));
  assert_ok(cpudev_queue_release({stale[4]}));
  assert_ok(cpudev_event_release({stale[5]}));
  assert_ok(cpudev_graph_release({stale[6]}));
  live = make_one_of_each();
}

void check_refuses_bad_handles(Kind kind, const char *text,
                               const std::function<cpudev_status(uint64_t)> &call_with) {
  const auto index = static_cast<size_t>(kind);
  const auto expect = [&](uint64_t id, cpudev_status status) {
    check_status(call_with(id), status, kind_names[index], text, 0);
    assert_int_equal(destroyed, handed_over);
  };
  // A null graph in a queue's options is the default.
  if (call_with(0) != CPUDEV_SUCCESS || kind != Kind::graph) {
    expect(0, CPUDEV_ERROR_INVALID_NULL_HANDLE);
  }
  const uint64_t own = live[index];
  for (const uint64_t id : {stale[index], uint64_t{1}, UINT64_MAX, own ^ 0x8000'0000,
                            own ^ 0x40'0000'0000, own | 0x00ff'ffff'0000'0000}) {
    expect(id, CPUDEV_ERROR_INVALID_HANDLE);
  }
  for (const uint64_t other : live) {
    if (other != own) {
      expect(other, CPUDEV_ERROR_INVALID_HANDLE);
    }
  }
}

#define TAKES(kind, ...)                                                                           \
  check_refuses_bad_handles(Kind::kind, #__VA_ARGS__, [&](uint64_t id) { return __VA_ARGS__; })

void calls_refuse_null_stale_forged_and_wrong_kind_handles(void **) {
  const char *const target = "native_cpu";
  TAKES(platform, cpudev_platform_get_info({id}, CPUDEV_PLATFORM_INFO_NAME, 0, nullptr, out));
  TAKES(platform, cpudev_device_get({id}, CPUDEV_DEVICE_TYPE_CPU, 1, out, out));
  TAKES(platform,
        cpudev_device_create_with_native_handle({id}, CPUDEV_NATIVE_HWLOC_CPUSET, 0, nullptr, out));

  TAKES(device, cpudev_device_retain({id}));
  TAKES(device, cpudev_device_release({id}));
  TAKES(device, cpudev_device_create_capped({id}, nullptr, out));
  TAKES(device, cpudev_device_get_timestamps({id}, out, out));
  TAKES(device, cpudev_device_get_info({id}, CPUDEV_DEVICE_INFO_NAME, 0, nullptr, out));
  TAKES(device, cpudev_device_get_cache_line_size({id}, out));
  TAKES(device, cpudev_device_get_cache_size({id}, out));
  TAKES(device, cpudev_device_get_vector_width({id}, 1, out));
  TAKES(device, cpudev_device_get_clock_frequency({id}, out));
  TAKES(device, cpudev_device_partition({id}, &split, 0, nullptr, out));
  TAKES(device, cpudev_device_get_native_handle({id}, CPUDEV_NATIVE_HWLOC_CPUSET, out));
  TAKES(device, cpudev_device_enable_amx({id}));
  TAKES(device, cpudev_select_binary({id}, &target, 1, out));
  TAKES(device, cpudev_target_check({id}, target));
  TAKES(device, cpudev_program_load({id}, &binary, 1, out));
  TAKES(device, cpudev_program_load_file({id}, "absent.so", out));
  TAKES(device, cpudev_program_load_memory({id}, from, 1, out));
  TAKES(device, cpudev_program_load_variants({id}, "absent", out));
  TAKES(device, cpudev_program_load_linked({id}, tables, out));
  TAKES(device, cpudev_parallel_for({id}, 1, 0, count_items, &destroyed));
  TAKES(device, cpudev_device_launch({id}, launch_for()));
  TAKES(device, cpudev_device_copy({id}, to, from, 1));
  TAKES(device, cpudev_device_fill({id}, to, from, 1, 1));
  TAKES(device, cpudev_device_copy_rect({id}, to, from, &rect));
  TAKES(device, cpudev_memory_allocate({id}, 1, nullptr, out));
  TAKES(device, cpudev_queue_create({id}, nullptr, out));

  TAKES(program, cpudev_program_retain({id}));
  TAKES(program, cpudev_program_release({id}));
  TAKES(program, cpudev_program_get_info({id}, CPUDEV_PROGRAM_INFO_TARGET, 0, nullptr, out));
  TAKES(program, cpudev_program_get_kernel({id}, "nothing", out));

  const cpudev_queue queue{live_id(Kind::queue)};
  TAKES(kernel, cpudev_kernel_retain({id}));
  TAKES(kernel, cpudev_kernel_release({id}));
  TAKES(kernel, cpudev_kernel_get_info({id}, CPUDEV_KERNEL_INFO_NAME, 0, nullptr, out));
  TAKES(kernel, cpudev_kernel_get_parameter_info({id}, 0, CPUDEV_PARAMETER_INFO_NAME, 0, {}, out));
  TAKES(kernel, cpudev_device_launch(root, launch_for(id)));
  TAKES(kernel, cpudev_queue_launch(queue, launch_for(id), 0, nullptr, out));

  TAKES(queue, cpudev_queue_retain({id}));
  TAKES(queue, cpudev_queue_release({id}));
  TAKES(queue, cpudev_queue_finish({id}));

  TAKES(event, cpudev_event_retain({id}));
  TAKES(event, cpudev_event_release({id}));
  TAKES(event, cpudev_event_wait({id}));
  TAKES(event, cpudev_event_wait_for({id}, 1));
  TAKES(event, cpudev_event_poll({id}, out));
  TAKES(event, cpudev_event_get_times({id}, out));
  TAKES(event, cpudev_event_cancel({id}));
  TAKES(event, cpudev_event_on_complete({id}, count_completion, user_data(), count_destruction));
  TAKES(event, cpudev_user_event_signal({id}, CPUDEV_SUCCESS, nullptr));

  TAKES(graph, cpudev_graph_retain({id}));
  TAKES(graph, cpudev_graph_release({id}));
  TAKES(graph, cpudev_graph_finalize({id}));
  TAKES(graph, cpudev_queue_replay(queue, {id}, 0, nullptr, out));
  TAKES(graph, cpudev_queue_create(root, recording_into(id), out));
}

using Submit = cpudev_status (*)(cpudev_queue, uint32_t, const cpudev_event *);

#define SUBMITS(function, ...)                                                                     \
  {#function, [](cpudev_queue queue, uint32_t count, const cpudev_event *list) {                   \
     return function(queue, __VA_ARGS__ __VA_OPT__(, ) count, list, nullptr);                      \
   }}

const std::pair<const char *, Submit> submitting_calls[] = {
    SUBMITS(cpudev_queue_launch, launch_for()),
    SUBMITS(cpudev_queue_parallel_for, 1, 0, count_items, user_data(), count_destruction),
    SUBMITS(cpudev_queue_call, count_call, user_data(), count_destruction),
    SUBMITS(cpudev_queue_marker, ),
    SUBMITS(cpudev_queue_barrier, ),
    SUBMITS(cpudev_queue_replay, {live_id(Kind::graph)}),
    SUBMITS(cpudev_queue_copy, to, from, 1),
    SUBMITS(cpudev_queue_fill, to, from, 1, 1),
    SUBMITS(cpudev_queue_copy_rect, to, from, &rect),
    SUBMITS(cpudev_queue_prefetch, from, 1),
};

void submitting_calls_refuse_bad_queues_and_wait_lists(void **) {
  for (const cpudev_queue_flags flags : both_kinds) {
    const Queue queue = make_queue(flags);
    for (const auto &row : submitting_calls) {
      const Submit submit = row.second;
      check_refuses_bad_handles(Kind::queue, row.first,
                                [&](uint64_t id) { return submit({id}, 0, nullptr); });
      check_refuses_bad_handles(Kind::event, row.first, [&](uint64_t id) {
        const cpudev_event list[] = {{live_id(Kind::event)}, {id}};
        return submit(queue, 2, list);
      });
      assert_fails(submit(queue, 1, nullptr), CPUDEV_ERROR_INVALID_NULL_POINTER, "wait_list");
    }
    call(queue, [] {});
    assert_ok(cpudev_queue_finish(queue));
    assert_int_equal(destroyed, handed_over);
  }
}

void calls_refuse_null_pointers(void **) {
  const cpudev_queue queue{live_id(Kind::queue)};
  const cpudev_event event{live_id(Kind::event)};
  const auto check = [](cpudev_status status, const char *name) {
    assert_fails(status, CPUDEV_ERROR_INVALID_NULL_POINTER, name);
    assert_int_equal(destroyed, handed_over);
  };
  check(cpudev_queue_create(root, nullptr, nullptr), "queue");
  check(cpudev_graph_create(nullptr), "graph");
  check(cpudev_user_event_create(nullptr), "event");
  check(cpudev_event_poll(event, nullptr), "state");
  check(cpudev_event_get_times(event, nullptr), "times");
  check(cpudev_device_launch(root, nullptr), "launch");
  check(cpudev_queue_launch(queue, nullptr, 0, nullptr, out), "launch");
  check(cpudev_event_on_complete(event, nullptr, user_data(), count_destruction), "fn");
  check(cpudev_queue_call(queue, nullptr, user_data(), count_destruction, 0, nullptr, out), "fn");
  check(cpudev_queue_parallel_for(queue, 1, 0, {}, user_data(), count_destruction, 0, {}, out),
        "fn");
}

void a_destructor_cannot_overwrite_the_message_of_a_rejection(void **) {
  const auto careless = [](void *) { cpudev_graph_release({}); };
  cpudev_launch what = launch_of({live_id(Kind::kernel)}, 1);
  what.destroy = careless;
  const auto check = [](cpudev_status status, const char *kind) {
    assert_fails(status, CPUDEV_ERROR_INVALID_NULL_HANDLE, kind);
  };
  check(cpudev_queue_call({}, count_call, nullptr, careless, 0, nullptr, nullptr), "queue");
  check(cpudev_queue_parallel_for({}, 1, 0, count_items, {}, careless, 0, {}, {}), "queue");
  check(cpudev_queue_launch({}, &what, 0, nullptr, nullptr), "queue");
  check(cpudev_device_launch({}, &what), "device");
  check(cpudev_event_on_complete({}, count_completion, nullptr, careless), "event");
}

template <class Struct, class Use> void check_struct_size_rules(const Struct &valid, Use use) {
  struct {
    Struct known;
    uint64_t tail;
  } newer{valid, 0};
  for (const uint32_t size : {uint32_t{0}, uint32_t{sizeof(Struct) - 1}, UINT32_MAX}) {
    newer.known.struct_size = size;
    assert_fails(use(&newer.known), CPUDEV_ERROR_INVALID_SIZE, "struct_size");
  }
  newer.known.struct_size = sizeof newer;
  assert_ok(use(&newer.known));
  newer.tail = uint64_t{1} << 63;
  assert_fails(use(&newer.known), CPUDEV_ERROR_UNSUPPORTED_FEATURE, "version");
}

void a_longer_struct_is_accepted_when_its_tail_is_zero(void **) {
  const cpudev_launch what = launch_of({live_id(Kind::kernel)}, 1);
  check_struct_size_rules(what, [](auto *given) { return cpudev_device_launch(root, given); });
  check_struct_size_rules(
      what, [](auto *given) { return cpudev_queue_launch(make_queue(), given, 0, {}, {}); });
  check_struct_size_rules(sized<cpudev_queue_options>(), [](auto *given) {
    return cpudev_queue_create(root, given, Queue().out());
  });
  check_struct_size_rules(sized<cpudev_device_options>(), [](auto *given) {
    return cpudev_device_create_capped(root, given, Device().out());
  });
  auto options = sized<cpudev_queue_options>();
  options.flags = 1U << 30;
  assert_fails(cpudev_queue_create(root, &options, out), CPUDEV_ERROR_INVALID_ENUMERATION, "flags");
}

void a_released_handle_is_invalid_while_its_command_still_runs(void **) {
  const Event hold = make_user_event();
  Event event = call(make_queue(), [] {}, {hold});
  const cpudev_event released = event;
  event.reset();
  assert_fails(cpudev_event_retain(released), CPUDEV_ERROR_INVALID_HANDLE, "released");
}

void racing_releases_drop_each_reference_once(void **) {
  constexpr uint32_t count = 2000;
  Counter kernels_destroyed{0};
  std::vector<cpudev_kernel> kernels(count);
  for (cpudev_kernel &kernel : kernels) {
    assert_ok(cpudev_kernel_create(&desc, &kernels_destroyed, count_destruction, &kernel));
    assert_ok(cpudev_kernel_retain(kernel));
  }
  Counter released{0};
  Rendezvous all{4};
  on_new_threads(4, [&](uint32_t) {
    all.meet();
    for (const cpudev_kernel kernel : kernels) {
      const cpudev_launch what = launch_of(kernel, 1);
      const cpudev_status status = cpudev_device_launch(root, &what);
      assert_true(status == CPUDEV_SUCCESS || status == CPUDEV_ERROR_INVALID_HANDLE);
      released += cpudev_kernel_release(kernel) == CPUDEV_SUCCESS ? 1 : 0;
    }
  });
  assert_int_equal(released, 2 * count);
  assert_int_equal(kernels_destroyed, count);
}

} // namespace

int main(int argc, char **argv) {
  start(argc, argv);
  make_handles();
  const CMUnitTest tests[] = {
      cmocka_unit_test(calls_refuse_null_stale_forged_and_wrong_kind_handles),
      cmocka_unit_test(submitting_calls_refuse_bad_queues_and_wait_lists),
      cmocka_unit_test(calls_refuse_null_pointers),
      cmocka_unit_test(a_destructor_cannot_overwrite_the_message_of_a_rejection),
      cmocka_unit_test(a_longer_struct_is_accepted_when_its_tail_is_zero),
      cmocka_unit_test(a_released_handle_is_invalid_while_its_command_still_runs),
      cmocka_unit_test(racing_releases_drop_each_reference_once),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
