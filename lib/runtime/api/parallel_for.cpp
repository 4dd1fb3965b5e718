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

uint32_t cpudev_worker_index(void) { return current_user_call.worker_index; }

int32_t cpudev_fail(const char *message) { return scheduler::give_reason(message); }
