#include "device/allocation_table.hpp"

#include "check/extents.hpp"
#include "os/fork_guard.hpp"
#include "os/mutex.hpp"
#include "support/address_map.hpp"

#include <list>

namespace cpudev::device {
namespace {

using Table = AddressMap<Allocation>;

/// Nodes are made before this mutex is taken, and outside checked mode are destroyed after it is
/// released.
constinit os::Mutex mutex;

/// The caller holds the mutex, which also keeps a fork out of the static's initialisation.
Table &table() noexcept {
  alignas(Table) static std::byte storage[sizeof(Table)];
  static Table *const never_destroyed = new (storage) Table;
  return *never_destroyed;
}

/// The freed allocations that checked mode holds back. The newest stays, however large it is.
class Quarantine {
public:
  void add(Table::Node node) {
    const std::size_t size = node.mapped().size;
    check::mark_freed(node.mapped().base);
    while (!nodes_.empty() && (bytes_ + size > most_bytes || nodes_.size() == most_allocations)) {
      check::remove_allocation(nodes_.front().mapped().base);
      bytes_ -= nodes_.front().mapped().size;
      nodes_.pop_front();
    }
    try {
      nodes_.push_back(std::move(node));
    } catch (const std::bad_alloc &) {
      check::remove_allocation(node.mapped().base); // NOLINT(bugprone-use-after-move): it failed
      return;
    }
    bytes_ += size;
  }

private:
  static constexpr std::uint64_t most_bytes = 256 << 20;
  static constexpr std::size_t most_allocations = 1024;

  std::list<Table::Node> nodes_;
  std::uint64_t bytes_ = 0;
};

/// As table().
Quarantine &quarantine() noexcept {
  alignas(Quarantine) static std::byte storage[sizeof(Quarantine)];
  static Quarantine *const never_destroyed = new (storage) Quarantine;
  return *never_destroyed;
}

void tell_checks(const Table::Range &range) {
  check::add_allocation(range.base, range.size, range.value.is_padded);
}

} // namespace

void start_checked_mode() {
  const os::ForkSafeLock lock(mutex);
  if (!check::is_on()) {
    table().for_each(tell_checks);
    check::has_started = true;
  }
}

void *add_allocation(Allocation allocation) {
  void *base = allocation.facts.base;
  const std::size_t size = allocation.facts.size;
  Table::Node node = Table::make_node(base, size, std::move(allocation));
  const os::ForkSafeLock lock(mutex);
  if (check::is_on()) [[unlikely]] {
    tell_checks(node.mapped());
  }
  table().insert(std::move(node));
  return base;
}

std::optional<AllocationFacts> find_allocation(const void *pointer) noexcept {
  const os::ForkSafeLock lock(mutex);
  const Table::Range *range = table().find(pointer);
  return range != nullptr ? std::optional(range->value.facts) : std::nullopt;
}

void free_allocation(const void *base) {
  Table::Node node;
  {
    const os::ForkSafeLock lock(mutex);
    node = table().extract(base);
    if (node && check::is_on()) [[unlikely]] {
      quarantine().add(std::move(node));
      return;
    }
  }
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
