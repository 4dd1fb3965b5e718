#include "api/boundary.hpp"
#include "device/device.hpp"
#include "scheduler/call.hpp"
#include "support/user_code.hpp"

using namespace cpudev;

cpudev_status cpudev_parallel_for(cpudev_device device, uint64_t count, uint64_t grain,
                                  cpudev_range_fn fn, void *user) {
  return api::guard([&] {
    return device::with_device(device.id, [&](const device::Device &resolved) {
      api::require(fn, "fn");
      scheduler::Placement placement;
      return scheduler::run({resolved.team(), placement}, {fn, user, count, grain});
    });
  });
}

cpudev_status cpudev_device_create_with_max_range(cpudev_device device, uint64_t max_range,
                                                  cpudev_device *capped) {
  return api::guard([&] {
    const Ref<device::Device> parent = resolve<device::Device>(device.id);
    api::require(capped, "capped");
    if (max_range == 0) {
      fail(CPUDEV_ERROR_INVALID_SIZE, "max_range is 0; a range holds at least one item");
    }
    *capped = {publish(Ref<device::Device>::make(*parent, max_range))};
  });
}

uint32_t cpudev_worker_index(void) { return current_user_call.worker_index; }

int32_t cpudev_fail(const char *message) { return scheduler::give_reason(message); }
