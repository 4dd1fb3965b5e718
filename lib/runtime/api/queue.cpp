#include "queue/queue.hpp"
#include "api/boundary.hpp"
#include "device/device.hpp"
#include "queue/wait.hpp"

using namespace cpudev;
using queue::Queue;

cpudev_status cpudev_queue_create(cpudev_device device, const cpudev_queue_options *options,
                                  cpudev_queue *queue) {
  return api::guard([&] {
    device::with_device(device.id, [&](const device::Device &resolved) {
      const cpudev_queue_options read = api::read_options(options, "options");
      constexpr cpudev_queue_flags known =
          CPUDEV_QUEUE_OUT_OF_ORDER | CPUDEV_QUEUE_PROFILING | CPUDEV_QUEUE_CALLS_MAY_WAIT;
      api::require_known_flags(read.flags, known, "options->flags");
      api::require(queue, "queue");
      queue->id = publish(Ref<Queue>::make(resolved.team(), read));
    });
  });
}

cpudev_status cpudev_queue_retain(cpudev_queue queue) {
  return api::guard([&] { retain_handle<Queue>(queue.id); });
}

cpudev_status cpudev_queue_release(cpudev_queue queue) {
  return api::guard([&] { release_handle<Queue>(queue.id); });
}

cpudev_status cpudev_queue_finish(cpudev_queue queue) {
  return api::guard([&] {
    const Ref<Queue> resolved = resolve<Queue>(queue.id);
    queue::require_may_wait();
    return resolved->finish();
  });
}
