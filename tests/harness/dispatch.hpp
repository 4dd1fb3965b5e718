// What the tests of dispatch share: a device of a chosen width, lambdas as commands, and ways to
// prove that things happen at once without timing them.
//
// A failed check aborts the program, so checks work on any thread and in a forked child.
#pragma once

#include "harness/harness.h"

// This macro of cmocka's would break the standard library's headers.
#undef fail

#include <atomic>
#include <functional>
#include <utility>
#include <vector>

namespace harness {

/// The root device and its compute units, once start() has run.
extern cpudev_device root;
extern uint32_t workers;

/// Has oneTBB and the library allow this many threads, however few CPUs there are. Call it once,
/// before the library starts.
void allow_workers(const char *count);

/// Reads the command line, `[WORKERS|default [TEST-PATTERN]]`. It does not start the library.
void configure(int argc, char **argv);

/// Sets `root` and `workers`, unless they are set.
void open_root();

inline void start(int argc, char **argv) {
  configure(argc, argv);
  open_root();
}

/// Longer than anything here takes on an overloaded machine.
inline constexpr uint64_t patience_ns = 30'000'000'000;

uint64_t now_ns();
void sleep_us(uint64_t microseconds);

/// Whether the condition comes true within `patience_ns`.
bool eventually(const std::function<bool()> &condition);

/// Gives something that must not happen the chance to.
inline void linger() { sleep_us(5'000); }

/// Holds each thread that comes until `expected` are there at once.
struct Rendezvous {
  uint32_t expected;
  std::atomic<uint32_t> arrived{0};

  void meet() {
    ++arrived;
    assert_true(eventually([&] { return arrived >= expected; }));
  }
};

/// Holds threads until it is opened.
struct Gate {
  std::atomic<uint32_t> reached{0};
  std::atomic<bool> is_open{false};

  void pass() {
    ++reached;
    assert_true(eventually([&] { return is_open.load(); }));
  }
  void await_arrival(uint32_t count = 1) {
    assert_true(eventually([&] { return reached >= count; }));
  }
  void open() { is_open = true; }
};

/// Counts the visits to each item of a range.
class Visits {
public:
  explicit Visits(uint64_t count) : counts_(count) {}
  void add(uint64_t begin, uint64_t end);
  /// The number of items visited exactly `times` times.
  uint64_t having(uint32_t times) const;
  bool all(uint32_t times) const { return having(times) == counts_.size(); }

private:
  // Not atomic, so that ThreadSanitizer checks the library's own ordering.
  std::vector<uint32_t> counts_;
};

/// The body of a command that has to be skipped.
inline void must_not_run() { assert_null("a command ran that should not have"); }

using Counter = std::atomic<uint32_t>;

/// As a destructor, host function, range function and callback: adds one to a Counter.
void count_destruction(void *counter);
int32_t count_call(void *counter);
int32_t count_items(void *counter, uint64_t begin, uint64_t end);
void count_completion(void *counter, cpudev_status status, const char *message);

/// One reference to an object.
template <class Handle, cpudev_status (*Release)(Handle)> class Owned {
public:
  Owned() = default;
  Owned(Owned &&other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  Owned &operator=(Owned &&other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Owned() { reset(); }

  void reset() {
    if (handle_.id != 0) {
      assert_ok(Release(std::exchange(handle_, {})));
    }
  }
  Handle *out() { return &handle_; }
  operator Handle() const { return handle_; }

private:
  Handle handle_{};
};

using Device = Owned<cpudev_device, cpudev_device_release>;
using Event = Owned<cpudev_event, cpudev_event_release>;
using Graph = Owned<cpudev_graph, cpudev_graph_release>;
using Kernel = Owned<cpudev_kernel, cpudev_kernel_release>;
using Queue = Owned<cpudev_queue, cpudev_queue_release>;
using WaitList = std::vector<cpudev_event>;

/// A size-prefixed struct with every default.
template <class Struct> Struct sized() {
  Struct value{};
  value.struct_size = sizeof value;
  return value;
}

// Bodies fail by throwing.
using RangeBody = std::function<void(uint64_t begin, uint64_t end)>;
using KernelBody = std::function<void(const cpudev_kernel_state &, uint64_t first, uint64_t end)>;

cpudev_status parallel_for(cpudev_device device, uint64_t count, uint64_t grain, RangeBody body);

/// Runs `body` once on each of `threads` threads at the same time.
void on_threads_at_once(cpudev_device device, uint32_t threads, const std::function<void()> &body);

Device capped(cpudev_device device, uint32_t max_threads, uint32_t spin_us = 0);
/// One sub-device for each CPU of the root. Empty if it has only one.
std::vector<Device> single_cpu_parts();

inline constexpr cpudev_queue_flags both_kinds[] = {0, CPUDEV_QUEUE_OUT_OF_ORDER};

Queue make_queue(cpudev_queue_flags flags = 0, cpudev_device device = root);
Graph make_graph();
Queue make_recorder(cpudev_graph graph, cpudev_queue_flags flags = 0, cpudev_device device = root);
Event make_user_event();
Kernel make_kernel(KernelBody body, cpudev_kernel_desc desc = sized<cpudev_kernel_desc>());
cpudev_launch launch_of(cpudev_kernel kernel, uint64_t items, uint64_t group_size = 0);

Event call(cpudev_queue queue, std::function<void()> body, const WaitList &after = {});
Event failing_call(cpudev_queue queue, const char *reason, const WaitList &after = {});
Event loop(cpudev_queue queue, uint64_t count, uint64_t grain, RangeBody body,
           const WaitList &after = {});
Event launch(cpudev_queue queue, const cpudev_launch &what, const WaitList &after = {});
Event marker(cpudev_queue queue, const WaitList &after = {});
Event barrier(cpudev_queue queue, const WaitList &after = {});
Event replay(cpudev_queue queue, cpudev_graph graph, const WaitList &after = {});

void on_complete(cpudev_event event, std::function<void(cpudev_status, const char *)> body);
void succeed(cpudev_event user_event);
cpudev_event_state state_of(cpudev_event event);

/// Waits without running any work, so the library's own threads must.
inline cpudev_status watch(cpudev_event event) { return cpudev_event_wait_for(event, patience_ns); }

} // namespace harness
