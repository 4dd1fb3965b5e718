#include "device/platform.hpp"

#include "check/journal.hpp"
#include "device/allocation_table.hpp"
#include "os/mutex.hpp"
#include "os/process.hpp"
#include "scheduler/backend.hpp"

#include <mutex>
#include <tuple>

namespace cpudev::device {
namespace {

/// Leaves nothing behind if it throws, so that a later call can try again.
void discover() {
  const auto onetbb = scheduler::onetbb::find();
  auto machine = std::make_unique<const host::Machine>(
      Settings{SettingReader(os::environment_variable)},
      onetbb ? std::optional(onetbb->thread_limit) : std::nullopt);
  auto device =
      Ref<Device>::make(*machine, machine->settings.spin_us.value_or(scheduler::default_spin_us));
  if (machine->checking.checks != 0) {
    start_checked_mode();
  }
  scheduler::start(*machine, onetbb);
  check::use_settings(machine->checking);

  const Device *forever = device.get();
  std::ignore = machine.release(); // The root device refers to it permanently.
  root.id = publish(std::move(device));
  tsan::release(&root);
  root.device.store(forever, std::memory_order_release);
}

} // namespace

const Device &start_platform() {
  if (root.device.load(std::memory_order_acquire) == nullptr) {
    static constinit os::Mutex starting;
    const std::lock_guard lock(starting);
    if (root.device.load(std::memory_order_acquire) == nullptr) {
      discover();
    }
  }
  tsan::acquire(&root);
  return *root.device.load(std::memory_order_acquire);
}

const Device &resolve_platform(std::uint64_t id) {
  const Device *device = root.device.load(std::memory_order_acquire);
  if (id != platform_id || device == nullptr) {
    reject_handle(Kind::platform, id);
  }
  return *device;
}

} // namespace cpudev::device
