#include "device/transfer.hpp"
#include "api/submit.hpp"
#include "device/device.hpp"
#include "device/transfer_rect.hpp"

using namespace cpudev;
using device::Copy;
using device::Device;
using device::Fill;
using device::RectCopy;

namespace {

/// The body of a blocking call. `make_transfer` checks the call's own parameters. It is out of line
/// so that a small transfer does not pay for its frame.
template <class MakeTransfer>
[[gnu::noinline]] cpudev_status run_now(cpudev_device device, MakeTransfer make_transfer) noexcept {
  return api::guard([&] {
    return device::with_device(device.id, [&](const Device &held) {
      scheduler::Placement placement;
      return make_transfer().run({held.team(), placement});
    });
  });
}

} // namespace

cpudev_status cpudev_device_copy(cpudev_device device, void *destination, const void *source,
                                 size_t size) {
  if (device::find_root(device.id) != nullptr && Copy::try_small(destination, source, size)) {
    return CPUDEV_SUCCESS;
  }
  return run_now(device, [=] { return Copy(destination, source, size); });
}

cpudev_status cpudev_device_fill(cpudev_device device, void *destination, const void *pattern,
                                 size_t pattern_size, size_t size) {
  if (device::find_root(device.id) != nullptr &&
      Fill::try_small(destination, pattern, pattern_size, size)) {
    return CPUDEV_SUCCESS;
  }
  return run_now(device, [=] { return Fill(destination, pattern, pattern_size, size); });
}

cpudev_status cpudev_device_copy_rect(cpudev_device device, void *destination, const void *source,
                                      const cpudev_rect *rect) {
  return run_now(device,
                 [=] { return RectCopy(destination, source, api::read_struct(rect, "rect")); });
}

cpudev_status cpudev_queue_copy(cpudev_queue queue, void *destination, const void *source,
                                size_t size, uint32_t wait_count, const cpudev_event *wait_list,
                                cpudev_event *event) {
  return api::submit(queue, wait_count, wait_list, event,
                     [&](const scheduler::Team &) { return Copy(destination, source, size); });
}

cpudev_status cpudev_queue_fill(cpudev_queue queue, void *destination, const void *pattern,
                                size_t pattern_size, size_t size, uint32_t wait_count,
                                const cpudev_event *wait_list, cpudev_event *event) {
  return api::submit(queue, wait_count, wait_list, event, [&](const scheduler::Team &) {
    return Fill(destination, pattern, pattern_size, size);
  });
}

cpudev_status cpudev_queue_copy_rect(cpudev_queue queue, void *destination, const void *source,
                                     const cpudev_rect *rect, uint32_t wait_count,
                                     const cpudev_event *wait_list, cpudev_event *event) {
  return api::submit(queue, wait_count, wait_list, event, [&](const scheduler::Team &) {
    return RectCopy(destination, source, api::read_struct(rect, "rect"));
  });
}

cpudev_status cpudev_queue_prefetch(cpudev_queue queue, const void *address, size_t size,
                                    uint32_t wait_count, const cpudev_event *wait_list,
                                    cpudev_event *event) {
  return api::submit(queue, wait_count, wait_list, event,
                     [&](const scheduler::Team &) { return device::Prefetch(address, size); });
}
