#include "device/allocation_table.hpp"

#include "os/fork_guard.hpp"
#include "os/mutex.hpp"
#include "support/address_map.hpp"

namespace cpudev::device {
namespace {

using Table = AddressMap<Allocation>;

/// Nodes are made before this mutex is taken, and destroyed after it is released.
constinit os::Mutex mutex;

/// The caller holds the mutex, which also keeps a fork out of the static's initialisation.
Table &table() noexcept {
  alignas(Table) static std::byte storage[sizeof(Table)];
  static Table *const never_destroyed = new (storage) Table;
  return *never_destroyed;
}

} // namespace

void *add_allocation(Allocation allocation) {
  void *base = allocation.facts.base;
  const std::size_t size = allocation.facts.size;
  Table::Node node = Table::make_node(base, size, std::move(allocation));
  const os::ForkSafeLock lock(mutex);
  table().insert(std::move(node));
  return base;
}

std::optional<AllocationFacts> find_allocation(const void *pointer) noexcept {
  const os::ForkSafeLock lock(mutex);
  const Table::Range *range = table().find(pointer);
  return range != nullptr ? std::optional(range->value.facts) : std::nullopt;
}

void free_allocation(const void *base) {
  const Table::Node node = [&] {
    const os::ForkSafeLock lock(mutex);
    return table().extract(base);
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
