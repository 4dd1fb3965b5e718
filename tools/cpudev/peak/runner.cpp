#include "runner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <stdexcept>

CPUDEV_DECLARE_VARIANTS(peak_kernels);

namespace cli::peak {
namespace {

double read_seconds(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

double seconds_now() { return read_seconds(CLOCK_MONOTONIC); }

double cpu_seconds() { return read_seconds(CLOCK_PROCESS_CPUTIME_ID); }

} // namespace

Kernels::Kernels(const Device &device) {
  check(cpudev_program_load_linked(device.handle(), peak_kernels_variants, &program_.handle));
}

std::string Kernels::target() const {
  std::string bytes;
  check(fetch(bytes, [&](auto... protocol) {
    return cpudev_program_get_info(program_.handle, CPUDEV_PROGRAM_INFO_TARGET, protocol...);
  }));
  return bytes.substr(0, bytes.find('\0'));
}

bool Kernels::has(const std::string &name) const {
  Kernel kernel;
  return cpudev_program_get_kernel(program_.handle, name.c_str(), &kernel.handle) == CPUDEV_SUCCESS;
}

Kernel Kernels::get(const std::string &name) const {
  Kernel kernel;
  check(cpudev_program_get_kernel(program_.handle, name.c_str(), &kernel.handle));
  return kernel;
}

Figure measure(const Work &work, double seconds) {
  constexpr std::size_t least_repeats = 3;
  const double shortest_repeat = seconds / 16;

  std::uint64_t items = work.least_items;
  work.run(items);
  const double began = seconds_now();
  const double cpu_before = cpu_seconds();
  std::vector<double> item_times;
  for (double spent = 0; spent < seconds || item_times.size() < least_repeats;) {
    const double start = seconds_now();
    const double timed = work.run(items);
    const double elapsed = seconds_now() - start;
    if (elapsed < shortest_repeat && items < work.most_items) {
      items = std::min(2 * items, work.most_items);
    } else {
      // A coarse clock may not have moved.
      item_times.push_back(std::max(timed, 1e-9) / static_cast<double>(items));
      spent += elapsed;
    }
  }

  const double cpus_had = (cpu_seconds() - cpu_before) / (seconds_now() - began);
  std::ranges::sort(item_times);
  const auto in_unit = [&](double time) {
    return work.amount != 0 ? work.amount / time / 1e9 : time * 1e6;
  };
  return {in_unit(item_times.front()),
          in_unit(item_times[item_times.size() / 2]),
          in_unit(item_times.back()),
          item_times.size(),
          work.bytes,
          cpus_had < 0.8 * work.busy_threads};
}

Runner::Runner(const Device &device, std::uint32_t threads, Clock clock)
    : threads_(threads), clock_(clock) {
  cpudev_queue_options options{};
  options.struct_size = sizeof options;
  options.flags = clock == Clock::wall ? 0 : cpudev_queue_flags{CPUDEV_QUEUE_PROFILING};
  options.max_threads = threads;
  check(cpudev_queue_create(device.handle(), &options, &queue_.handle));
}

double Runner::time(const Submit &submit) const {
  Owned<cpudev_event, cpudev_event_release> event;
  const double start = seconds_now();
  check(submit(queue_.handle, &event.handle));
  check(cpudev_event_wait(event.handle));
  if (clock_ == Clock::wall) {
    return seconds_now() - start;
  }
  cpudev_event_times times{};
  check(cpudev_event_get_times(event.handle, &times));
  return 1e-9 * static_cast<double>(clock_ == Clock::event ? times.ended - times.started
                                                           : times.started - times.queued);
}

double Runner::launch_with(const Kernel &kernel, std::uint64_t items,
                           std::span<const cpudev_argument> arguments) const {
  cpudev_launch launch{};
  launch.struct_size = sizeof launch;
  launch.kernel = kernel.handle;
  launch.global_size[0] = items;
  launch.local_size[0] = 1;
  launch.arguments = arguments.data();
  launch.argument_count = static_cast<std::uint32_t>(arguments.size());
  return time([&](cpudev_queue queue, cpudev_event *event) {
    return cpudev_queue_launch(queue, &launch, 0, nullptr, event);
  });
}

double *Answers::blank(std::uint64_t items) {
  values_.assign(items, -1);
  return values_.data();
}

void Answers::verify(std::string_view kernel) const {
  for (const double value : values_) {
    if (!(std::abs(value - expected_) <= tolerance_ * expected_)) {
      throw std::runtime_error(
          fmt::format("the kernel {} gave {} where {} is right", kernel, value, expected_));
    }
  }
}

} // namespace cli::peak
