#include "harness/dispatch.hpp"

#include <oneapi/tbb/global_control.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

namespace harness {
namespace {

using HostBody = std::function<void()>;
using CallbackBody = std::function<void(cpudev_status, const char *)>;

template <class Body> void destroy(void *body) { delete static_cast<Body *>(body); }

int32_t run_range(void *body, uint64_t begin, uint64_t end) {
  (*static_cast<RangeBody *>(body))(begin, end);
  return 0;
}

/// Calls a submitting function, whose last three parameters are always the same.
template <class Function, class... Arguments>
Event submit(Function function, const WaitList &after, Arguments... arguments) {
  Event event;
  assert_ok(function(arguments..., static_cast<uint32_t>(after.size()), after.data(), event.out()));
  return event;
}

} // namespace

cpudev_device root;
uint32_t workers;

void allow_workers(const char *count) {
  // Never destroyed, because tests use the library while the process exits.
  [[gnu::used]] static const auto *const control = new tbb::global_control(
      tbb::global_control::max_allowed_parallelism, strtoul(count, nullptr, 10));
  setenv("CPUDEV_NUM_THREADS", count, 1);
}

void configure(int argc, char **argv) {
  setenv("CMOCKA_TEST_ABORT", "1", 1);
  setvbuf(stdout, nullptr, _IOLBF, 0);
  if (argc > 1 && strcmp(argv[1], "default") != 0) {
    allow_workers(argv[1]);
  }
  if (argc > 2) {
    cmocka_set_test_filter(argv[2]);
  }
}

void open_root() {
  if (root.id != 0) {
    return;
  }
  cpudev_platform platform;
  assert_ok(cpudev_platform_get(1, &platform, nullptr));
  assert_ok(cpudev_device_get(platform, CPUDEV_DEVICE_TYPE_CPU, 1, &root, nullptr));
  assert_ok(cpudev_device_get_info(root, CPUDEV_DEVICE_INFO_MAX_COMPUTE_UNITS, sizeof workers,
                                   &workers, nullptr));
}

uint64_t now_ns() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return static_cast<uint64_t>(now.tv_sec) * 1'000'000'000 + now.tv_nsec;
}

void sleep_us(uint64_t microseconds) {
  timespec left{static_cast<time_t>(microseconds / 1'000'000),
                static_cast<long>(microseconds % 1'000'000 * 1000)};
  while (nanosleep(&left, &left) != 0) {
  }
}

bool eventually(const std::function<bool()> &condition) {
  const uint64_t deadline = now_ns() + patience_ns;
  for (uint64_t pause_us = 20; !condition(); pause_us = std::min<uint64_t>(2 * pause_us, 2000)) {
    if (now_ns() > deadline) {
      return false;
    }
    sleep_us(pause_us);
  }
  return true;
}

void Visits::add(uint64_t begin, uint64_t end) {
  assert_true(begin < end && end <= counts_.size());
  for (uint64_t item = begin; item < end; ++item) {
    ++counts_[item];
  }
}

uint64_t Visits::having(uint32_t times) const {
  return std::count(counts_.begin(), counts_.end(), times);
}

void count_destruction(void *counter) { ++*static_cast<Counter *>(counter); }

int32_t count_call(void *counter) { return count_items(counter, 0, 1); }

int32_t count_items(void *counter, uint64_t begin, uint64_t end) {
  *static_cast<Counter *>(counter) += static_cast<uint32_t>(end - begin);
  return 0;
}

void count_completion(void *counter, cpudev_status, const char *) { count_call(counter); }

cpudev_status parallel_for(cpudev_device device, uint64_t count, uint64_t grain, RangeBody body) {
  return cpudev_parallel_for(device, count, grain, run_range, &body);
}

void on_threads_at_once(cpudev_device device, uint32_t threads, const HostBody &body) {
  // A function of its own, so that the library never remembers it as quick.
  struct Meeting {
    Rendezvous all;
    const HostBody &body;
  } meeting{{threads}, body};
  const auto attend = [](void *user, uint64_t begin, uint64_t end) {
    auto &shared = *static_cast<Meeting *>(user);
    assert_int_equal(end - begin, 1);
    shared.all.meet();
    shared.body();
    sleep_us(1000);
    return 0;
  };
  assert_ok(cpudev_parallel_for(device, threads, 1, attend, &meeting));
}

Device capped(cpudev_device device, uint32_t max_threads, uint32_t spin_us) {
  const cpudev_device_options options{sizeof options, max_threads, spin_us};
  Device made;
  assert_ok(cpudev_device_create_capped(device, &options, made.out()));
  return made;
}

std::vector<Device> single_cpu_parts() {
  const cpudev_partition_property one_each{CPUDEV_PARTITION_EQUALLY, 1};
  const cpudev_partition_request request{sizeof request, 1, &one_each};
  uint32_t count = 0;
  if (cpudev_device_partition(root, &request, 0, nullptr, &count) != CPUDEV_SUCCESS || count < 2) {
    return {};
  }
  std::vector<cpudev_device> handles(count);
  assert_ok(cpudev_device_partition(root, &request, count, handles.data(), nullptr));
  std::vector<Device> parts(count);
  for (uint32_t i = 0; i < count; ++i) {
    *parts[i].out() = handles[i];
  }
  return parts;
}

Queue make_queue(cpudev_queue_flags flags, cpudev_device device) {
  return make_recorder({}, flags, device);
}

Graph make_graph() {
  Graph graph;
  assert_ok(cpudev_graph_create(graph.out()));
  return graph;
}

Queue make_recorder(cpudev_graph graph, cpudev_queue_flags flags, cpudev_device device) {
  auto options = sized<cpudev_queue_options>();
  options.flags = flags;
  options.record_into = graph;
  Queue queue;
  assert_ok(cpudev_queue_create(device, &options, queue.out()));
  return queue;
}

Event make_user_event() {
  Event event;
  assert_ok(cpudev_user_event_create(event.out()));
  return event;
}

Kernel make_kernel(KernelBody body, cpudev_kernel_desc desc) {
  desc.name = desc.name != nullptr ? desc.name : "probe";
  desc.entry = [](const cpudev_kernel_state *state, uint64_t first, uint64_t end) {
    (*static_cast<KernelBody *>(state->user))(*state, first, end);
    return 0;
  };
  Kernel kernel;
  assert_ok(cpudev_kernel_create(&desc, new KernelBody(std::move(body)), destroy<KernelBody>,
                                 kernel.out()));
  return kernel;
}

cpudev_launch launch_of(cpudev_kernel kernel, uint64_t items, uint64_t group_size) {
  auto what = sized<cpudev_launch>();
  what.kernel = kernel;
  what.global_size[0] = items;
  what.local_size[0] = group_size;
  return what;
}

Event call(cpudev_queue queue, HostBody body, const WaitList &after) {
  const auto run = [](void *user) {
    (*static_cast<HostBody *>(user))();
    return 0;
  };
  return submit(cpudev_queue_call, after, queue, run, new HostBody(std::move(body)),
                destroy<HostBody>);
}

Event failing_call(cpudev_queue queue, const char *reason, const WaitList &after) {
  const auto refuse = [](void *text) { return cpudev_fail(static_cast<const char *>(text)); };
  return submit(cpudev_queue_call, after, queue, refuse, const_cast<char *>(reason), nullptr);
}

Event loop(cpudev_queue queue, uint64_t count, uint64_t grain, RangeBody body,
           const WaitList &after) {
  return submit(cpudev_queue_parallel_for, after, queue, count, grain, run_range,
                new RangeBody(std::move(body)), destroy<RangeBody>);
}

Event launch(cpudev_queue queue, const cpudev_launch &what, const WaitList &after) {
  return submit(cpudev_queue_launch, after, queue, &what);
}

Event marker(cpudev_queue queue, const WaitList &after) {
  return submit(cpudev_queue_marker, after, queue);
}

Event barrier(cpudev_queue queue, const WaitList &after) {
  return submit(cpudev_queue_barrier, after, queue);
}

Event replay(cpudev_queue queue, cpudev_graph graph, const WaitList &after) {
  return submit(cpudev_queue_replay, after, queue, graph);
}

void on_complete(cpudev_event event, CallbackBody body) {
  const auto run = [](void *user, cpudev_status status, const char *message) {
    (*static_cast<CallbackBody *>(user))(status, message);
  };
  assert_ok(cpudev_event_on_complete(event, run, new CallbackBody(std::move(body)),
                                     destroy<CallbackBody>));
}

void succeed(cpudev_event user_event) {
  assert_ok(cpudev_user_event_signal(user_event, CPUDEV_SUCCESS, nullptr));
}

cpudev_event_state state_of(cpudev_event event) {
  cpudev_event_state state = 0;
  assert_ok(cpudev_event_poll(event, &state));
  return state;
}

} // namespace harness
