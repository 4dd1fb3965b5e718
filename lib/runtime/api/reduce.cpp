#include "api/boundary.hpp"
#include "device/device.hpp"
#include "scheduler/reduction.hpp"

using namespace cpudev;

namespace {

const cpudev_reduction &read_reduction(const cpudev_reduction *given) {
  const cpudev_reduction &reduction = api::read_struct(given, "reduction");
  api::require(reduction.accumulate, "reduction.accumulate");
  api::require(reduction.combine, "reduction.combine");
  if (reduction.size == 0) {
    fail(CPUDEV_ERROR_INVALID_SIZE, "reduction.size is 0; an accumulator has at least one byte");
  }
  return reduction;
}

} // namespace

cpudev_status cpudev_parallel_reduce(cpudev_device device, uint64_t count, uint64_t grain,
                                     const cpudev_reduction *reduction, void *user, void *result) {
  return api::guard([&] {
    return device::with_device(device.id, [&](const device::Device &resolved) {
      const scheduler::Reduction work{read_reduction(reduction), user, count, grain};
      api::require(result, "result");
      scheduler::Placement placement;
      return scheduler::reduce({resolved.team(), placement}, work, result);
    });
  });
}

cpudev_status cpudev_parallel_scan(cpudev_device device, uint64_t count, uint64_t grain,
                                   const cpudev_reduction *reduction, cpudev_accumulate_fn emit,
                                   void *user, void *result) {
  return api::guard([&] {
    return device::with_device(device.id, [&](const device::Device &resolved) {
      const scheduler::Reduction work{read_reduction(reduction), user, count, grain};
      api::require(emit, "emit");
      scheduler::Placement placement;
      return scheduler::scan({resolved.team(), placement}, work, emit, result);
    });
  });
}
