/// @file
/// Queues.
#ifndef CPUDEV_CPP_QUEUE_HPP
#define CPUDEV_CPP_QUEUE_HPP

#include <cpudev/cpp/commands.hpp>
#include <cpudev/cpp/device.hpp>

CPUDEV_BEGIN_NAMESPACE

/// How to make a queue.
struct queue_options {
  /// Order commands by wait lists and barriers alone. Otherwise each follows the one before.
  bool out_of_order = false;
  /// Record the times that event::times() gives.
  bool profiling = false;
  /// The most threads that run one command. Zero, or more than the device has, means all.
  std::uint32_t max_threads = 0;
  /// The longest that a thread spins for more work before it sleeps. Unset, it is the device's.
  std::optional<std::chrono::microseconds> spin = std::nullopt;
  /// If not null, commands do not run, but are recorded into this graph.
  graph record_into = {};
  /// Let the queue's host functions wait for other commands.
  bool calls_may_wait = false;
};

/// Runs commands while the caller goes on. Destroying it does not wait for them: call finish().
class queue : public handle<cpudev_queue, cpudev_queue_retain, cpudev_queue_release>,
              public commands<queue, event> {
public:
  /// The null handle.
  queue() noexcept {}

  /// Takes over a reference.
  queue(adopt_t, cpudev_queue raw) noexcept : handle(adopt, raw) {}

  /// Adds a reference.
  queue(retain_t, cpudev_queue raw) : handle(retain, raw) {}

  /// Makes one on a device.
  explicit queue(const device &where, const queue_options &options = {})
      : handle(adopt, create(where, options)) {}

  /// Gives the next command a wait list: `queue.after(a, b).launch(...)`. The events may be from
  /// any queues. If one fails, the command fails with status::dependency_failed without running.
  template <class... Events, class = std::enable_if_t<(std::is_base_of_v<event, Events> && ...)>>
  [[nodiscard]] submitter<std::array<cpudev_event, sizeof...(Events)>, event>
  after(const Events &...events) const {
    return {get(), {events.get()...}};
  }

  /// The same, for any number of events.
  [[nodiscard]] submitter<std::vector<cpudev_event>, event>
  after(const std::vector<event> &events) const {
    std::vector<cpudev_event> raw(events.size());
    std::transform(events.begin(), events.end(), raw.begin(), std::mem_fn(&event::get));
    return {get(), std::move(raw)};
  }

  /// Skips making the command's event: `queue.without_event().launch(...)`.
  [[nodiscard]] submitter<std::array<cpudev_event, 0>, void> without_event() const {
    return {get(), {}};
  }

  /// Waits for every command so far, and throws the first failure since the last call. The queue
  /// stays usable.
  void finish() const { check(cpudev_queue_finish(get())); }

private:
  friend commands<queue, event>;

  static std::array<cpudev_event, 0> wait_list() noexcept { return {}; }

  static cpudev_queue create(const device &where, const queue_options &options) {
    cpudev_queue_options raw{};
    raw.struct_size = sizeof raw;
    raw.flags = (options.out_of_order ? cpudev_queue_flags{CPUDEV_QUEUE_OUT_OF_ORDER} : 0) |
                (options.profiling ? cpudev_queue_flags{CPUDEV_QUEUE_PROFILING} : 0) |
                (options.calls_may_wait ? cpudev_queue_flags{CPUDEV_QUEUE_CALLS_MAY_WAIT} : 0);
    raw.max_threads = options.max_threads;
    raw.spin_us = detail::to_c(options.spin);
    raw.record_into = options.record_into.get();
    cpudev_queue made{};
    check(cpudev_queue_create(where.get(), &raw, &made));
    return made;
  }
};

CPUDEV_END_NAMESPACE

#endif
