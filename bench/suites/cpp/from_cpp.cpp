// from_cpp WAY c|c++ FLOATS: launches, back to back, through either API. The C side describes its
// launch once, and the C++ side checks and describes it every time.
#include <cpudev/cpudev.hpp>

#include <string_view>

extern "C" {
#include "harness/commands.h"
}

namespace {

template <class Launch> std::uint64_t measure(Launch launch) {
  const auto repeat = [](void *context, std::uint64_t repeats) {
    for (std::uint64_t i = 0; i < repeats; ++i) {
      (*static_cast<Launch *>(context))();
    }
  };
  return bench_time("time", repeat, &launch);
}

std::uint64_t through_c(std::string_view way, axpby *data) {
  const cpudev_device device = bench_device();
  const cpudev_queue queue = bench_queue(0);
  const cpudev_launch *launch = axpby_launch(data);
  if (way == "loop") {
    return measure(
        [=] { bench_check(cpudev_parallel_for(device, data->count, 0, axpby_range, data)); });
  }
  if (way == "kernel") {
    return measure([=] { bench_check(cpudev_device_launch(device, launch)); });
  }
  if (way == "queued-loop") {
    return measure([=] {
      cpudev_event event;
      bench_check(cpudev_queue_parallel_for(queue, data->count, 0, axpby_range, data, nullptr, 0,
                                            nullptr, &event));
      bench_check(cpudev_event_wait(event));
      bench_check(cpudev_event_release(event));
    });
  }
  if (way == "queued-kernel") {
    return measure([=] { submit_and_wait(queue, launch); });
  }
  bench_fail("there is no such way");
}

std::uint64_t through_cpp(std::string_view way, axpby *data) {
  const cpudev::device device = cpudev::default_device();
  const cpudev::queue queue(device);
  const cpudev::kernel kernel(cpudev::retain, axpby_launch(data)->kernel);
  const auto body = [data](std::uint64_t begin, std::uint64_t end) {
    axpby_range(data, begin, end);
  };
  if (way == "loop") {
    return measure([&] { device.parallel_for(data->count, body); });
  }
  if (way == "kernel") {
    return measure([&] { device.launch(kernel, data->count, data->x, data->y, data->a, data->b); });
  }
  if (way == "queued-loop") {
    return measure([&] { queue.parallel_for(data->count, body).wait(); });
  }
  if (way == "queued-kernel") {
    return measure(
        [&] { queue.launch(kernel, data->count, data->x, data->y, data->a, data->b).wait(); });
  }
  bench_fail("there is no such way");
}

} // namespace

int main(int argc, char **argv) try {
  const std::string_view way = bench_argument(argc, argv, 1);
  const std::string_view api = bench_argument(argc, argv, 2);
  axpby *data = axpby_create(bench_number_argument(argc, argv, 3));
  axpby_check(data, api == "c" ? through_c(way, data) : through_cpp(way, data));
  return 0;
} catch (const std::exception &error) {
  bench_fail("%s", error.what());
}
