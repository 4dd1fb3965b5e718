#include "device/allocation_table.hpp"

#include "os/fork_guard.hpp"
#include "os/mutex.hpp"
#include "support/address.hpp"

#include <map>

namespace cpudev::device {
namespace {

/// Descending, so that lower_bound() gives the nearest base at or below an address.
using Table = std::map<std::uintptr_t, Allocation, std::greater<>>;

/// Nodes are made before it is taken, and destroyed after it is released.
constinit os::Mutex mutex;

/// Needs the mutex, which so keeps a fork out of the first call too.
Table &table() noexcept {
  alignas(Table) static std::byte storage[sizeof(Table)];
  static Table *const never_destroyed = new (storage) Table;
  return *never_destroyed;
}

} // namespace

void *add_allocation(Allocation allocation) {
  void *base = allocation.facts.base;
  Table single;
  Table::node_type node =
      single.extract(single.emplace(address_of(base), std::move(allocation)).first);
  const os::ForkSafeLock lock(mutex);
  table().insert(std::move(node));
  return base;
}

std::optional<AllocationFacts> find_allocation(const void *pointer) noexcept {
  const os::ForkSafeLock lock(mutex);
  const auto nearest = table().lower_bound(address_of(pointer));
  if (nearest == table().end() ||
      address_of(pointer) - nearest->first >= nearest->second.facts.size) {
    return std::nullopt;
  }
  return nearest->second.facts;
}

void free_allocation(const void *base) {
  const Table::node_type node = [&] {
    const os::ForkSafeLock lock(mutex);
    return table().extract(address_of(base));
  }();
  if (node) {
    return;
  }
  if (const auto holder = find_allocation(base)) {
    fail(CPUDEV_ERROR_INVALID_VALUE, "pointer is ", address_of(base) - address_of(holder->base),
         " bytes into an allocation of ", holder->size, " bytes, not at its start");
  }
  fail(CPUDEV_ERROR_NOT_FOUND,
       "pointer was freed already, or did not come from cpudev_memory_allocate");
}

} // namespace cpudev::device
