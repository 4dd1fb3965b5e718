// Running commands, and timing them.
#pragma once

#include "../device.hpp"
#include "report.hpp"

#include <functional>

namespace cli::peak {

/// Holds one reference to what a call stores in `handle`.
template <class Handle, cpudev_status (*release)(Handle)> struct Owned {
  Handle handle{};

  Owned() = default;
  Owned(Owned &&other) noexcept : handle(other.handle) { other.handle = {}; }
  ~Owned() {
    if (handle.id != 0) {
      release(handle);
    }
  }
};

using Kernel = Owned<cpudev_kernel, cpudev_kernel_release>;

/// The best build of kernels.c for this CPU.
class Kernels {
public:
  explicit Kernels(const Device &device);

  std::string target() const;
  bool has(const std::string &name) const;
  Kernel get(const std::string &name) const;

private:
  Owned<cpudev_program, cpudev_program_release> program_;
};

enum class Clock {
  /// From before a command is submitted until the wait for it returns.
  wall,
  /// From its start to its end.
  event,
  /// From its submission to its start.
  start_delay
};

/// Work to measure. Each repeat runs as many items as fill its time.
struct Work {
  /// Does that many items, and returns the seconds that they took.
  std::function<double(std::uint64_t items)> run;
  /// The operations or bytes in an item, for a rate in billions a second. With zero, the figure is
  /// microseconds for each item.
  double amount = 0;
  std::uint64_t least_items = 1;
  std::uint64_t most_items = UINT32_MAX;
  std::uint64_t bytes = 0;
  /// How many threads it is sure to keep running.
  std::uint32_t busy_threads = 1;
};

/// Warms up, and repeats the work for about `seconds`.
Figure measure(const Work &work, double seconds);

/// A queue with a number of threads. Each call waits for its command, and returns its seconds.
class Runner {
public:
  using Submit = std::function<cpudev_status(cpudev_queue, cpudev_event *)>;

  Runner(const Device &device, std::uint32_t threads, Clock clock);

  std::uint32_t threads() const noexcept { return threads_; }

  double time(const Submit &submit) const;

  /// Each item is a group.
  template <class... Values>
  double launch(const Kernel &kernel, std::uint64_t items, const Values &...values) const {
    const cpudev_argument arguments[] = {{&values, sizeof(Values)}...};
    return launch_with(kernel, items, arguments);
  }

private:
  double launch_with(const Kernel &kernel, std::uint64_t items,
                     std::span<const cpudev_argument> arguments) const;

  Owned<cpudev_queue, cpudev_queue_release> queue_;
  std::uint32_t threads_;
  Clock clock_;
};

/// Where a kernel leaves a number for each item, all of which should be the same.
class Answers {
public:
  explicit Answers(double expected, double tolerance = 0)
      : expected_(expected), tolerance_(tolerance) {}

  /// Storage for a launch's results, filled with wrong answers first.
  double *blank(std::uint64_t items);

  /// Throws unless every result is right.
  void verify(std::string_view kernel) const;

private:
  std::vector<double> values_;
  double expected_;
  double tolerance_;
};

} // namespace cli::peak
