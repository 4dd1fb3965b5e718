#include "api/boundary.hpp"
#include "check/extents.hpp"
#include "check/journal.hpp"
#include "device/allocation_table.hpp"
#include "device/transfer.hpp"

using namespace cpudev;

static_assert(CPUDEV_CHECKS_BOUNDS == target::check_bounds &&
              CPUDEV_CHECKS_RACES == target::check_races &&
              CPUDEV_CHECKS_BARRIERS == target::check_barriers &&
              CPUDEV_CHECKS_UNINIT == target::check_uninit);

cpudev_checks cpudev_checks_enabled() {
  const host::CheckSettings *settings = check::settings();
  return settings != nullptr ? settings->checks : 0;
}

cpudev_status cpudev_extent_add(const cpudev_extent *extent) {
  return api::guard([&] {
    api::require(extent, "extent");
    api::require_known_flags(extent->flags, CPUDEV_EXTENT_READ_ONLY | CPUDEV_EXTENT_UNDEFINED,
                             "extent->flags");
    if (extent->reserved != 0) {
      fail(CPUDEV_ERROR_UNSUPPORTED_FEATURE,
           "extent->reserved is not zero: it may be a field that this library does not know");
    }
    if (extent->size == 0) {
      fail(CPUDEV_ERROR_INVALID_SIZE, "extent->size is 0");
    }
    device::check_extent(extent->start, extent->size, "extent->start");
    // An extent must end with the allocation that holds it, and unchecked kernels must define it.
    if ((extent->flags & CPUDEV_EXTENT_UNDEFINED) != 0 || device::find_allocation(extent->start)) {
      device::start_checked_mode();
    }
    check::add_extent(*extent);
  });
}

cpudev_status cpudev_extent_remove(const void *start) {
  return api::guard([&] { check::remove_extent(start); });
}

void cpudev_extent_mark_written(const void *start, size_t size) {
  if (check::keeps_shadows()) {
    check::mark_written(address_of(start), size);
  }
}
