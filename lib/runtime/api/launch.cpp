#include "api/submit.hpp"
#include "device/device.hpp"

using namespace cpudev;

namespace {

UserData take_keep_alive(const cpudev_launch *launch) noexcept {
  return api::has_known_fields(launch) ? UserData(launch->keep_alive, launch->destroy) : UserData();
}

const cpudev_launch &read_launch(const cpudev_launch *given) {
  const cpudev_launch &launch = api::read_struct(given, "launch");
  api::require_known_flags(launch.flags, CPUDEV_LAUNCH_FLUSH_TO_ZERO | CPUDEV_LAUNCH_WHOLE_GROUPS,
                           "launch->flags");
  if (launch.reserved != 0) {
    fail(CPUDEV_ERROR_UNSUPPORTED_FEATURE,
         "launch->reserved is not zero: it may be a field that this library does not know");
  }
  return launch;
}

} // namespace

cpudev_status cpudev_device_launch(cpudev_device device, const cpudev_launch *launch) {
  return api::guard([&] {
    UserData keep_alive = take_keep_alive(launch);
    return device::with_device(device.id, [&](const device::Device &resolved) {
      const program::Launch checked(read_launch(launch), std::move(keep_alive), resolved.team());
      scheduler::Placement placement;
      return checked.run({resolved.team(), placement});
    });
  });
}

cpudev_status cpudev_queue_launch(cpudev_queue queue, const cpudev_launch *launch,
                                  uint32_t wait_count, const cpudev_event *wait_list,
                                  cpudev_event *event) {
  return api::submit(queue, wait_count, wait_list, event,
                     [&, keep_alive = take_keep_alive(launch)](const scheduler::Team &team,
                                                               bool is_recorded) mutable {
                       return queue::Work(std::in_place_type<program::Launch>, read_launch(launch),
                                          std::move(keep_alive), team, is_recorded);
                     });
}
