#include "check/extents.hpp"

#include "os/fork_guard.hpp"
#include "os/mutex.hpp"
#include "support/address.hpp"
#include "support/error.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <utility>

namespace cpudev::check {
namespace {

/// A pointer below this is taken for null plus an offset.
constexpr std::uint64_t null_page_size = 4096;

struct Registered {
  Extent extent;
  bool is_padded = false;
  std::shared_ptr<std::uint8_t> defined = {};
  /// No bit has become undefined since mark_all_written().
  bool is_all_written = false;
};

using Level = std::map<std::uint64_t, Registered>;

struct Registry {
  Level allocations;
  Level added;
  /// Null if it is out of date.
  std::shared_ptr<const Snapshot> snapshot;
};

constinit os::Mutex registry_mutex;

/// The caller holds the mutex.
Registry &registry() noexcept {
  alignas(Registry) static std::byte storage[sizeof(Registry)];
  static Registry *const never_destroyed = new (storage) Registry;
  return *never_destroyed;
}

/// The range that holds the byte at `address`, or null.
Registered *holder_in(Level &level, std::uint64_t address) noexcept {
  const auto next = level.upper_bound(address);
  Registered *nearest = next != level.begin() ? &std::prev(next)->second : nullptr;
  return nearest != nullptr && address < nearest->extent.end() ? nearest : nullptr;
}

/// A pointer just past one object may also be the start of another, so it gets what allows both.
std::optional<Extent> look_up(Level &level, std::uint64_t address) noexcept {
  const Registered *here = holder_in(level, address);
  const Registered *before = holder_in(level, address - 1);
  if (here == nullptr) {
    return before != nullptr && before->is_padded ? std::optional(before->extent) : std::nullopt;
  }
  if (before == nullptr || before == here) {
    return here->extent;
  }
  return Extent::of(here->extent.origin, before->extent.start,
                    before->extent.size + here->extent.size);
}

Extent look_up(std::uint64_t address) noexcept {
  if (address < null_page_size) {
    return Extent::of(Extent::Origin::null, 0, 0);
  }
  const std::optional<Extent> added = look_up(registry().added, address);
  return added ? *added : look_up(registry().allocations, address).value_or(Extent::unknown());
}

} // namespace

Extent Extent::of(Origin origin, std::uint64_t start, std::uint64_t size) noexcept {
  // An offset tells an address's alignment only as far as the start is aligned.
  const std::uint64_t aligned_bits = (start & (0 - start)) - 1;
  return {{start, size, size, aligned_bits, Kind::of_runtime}, origin, false, size, std::nullopt};
}

Extent Extent::unknown() noexcept {
  Extent everything = of(Origin::unknown, 0, INT64_MAX);
  everything.aligned_bits = 0;
  return everything;
}

void add_allocation(const void *start, std::size_t size, bool is_padded) {
  const os::ForkSafeLock lock(registry_mutex);
  registry().allocations.insert_or_assign(
      address_of(start),
      Registered{Extent::of(Extent::Origin::allocation, address_of(start), size), is_padded});
  registry().snapshot = nullptr;
}

void mark_freed(const void *start) noexcept {
  const os::ForkSafeLock lock(registry_mutex);
  if (Registered *found = holder_in(registry().allocations, address_of(start))) {
    Extent &extent = found->extent;
    extent.is_freed = true;
    extent.readable = extent.writable = 0;
    Level &added = registry().added;
    added.erase(added.lower_bound(extent.start), added.lower_bound(extent.end()));
    registry().snapshot = nullptr;
  }
}

void remove_allocation(const void *start) noexcept {
  const os::ForkSafeLock lock(registry_mutex);
  registry().allocations.erase(address_of(start));
  registry().snapshot = nullptr;
}

void add_extent(const cpudev_extent &extent) {
  const std::uint64_t start = address_of(extent.start);
  Registered made{Extent::of(Extent::Origin::added, start, extent.size)};
  if ((extent.flags & CPUDEV_EXTENT_READ_ONLY) != 0) {
    made.extent.writable = 0;
  }
  if ((extent.flags & CPUDEV_EXTENT_UNDEFINED) != 0) {
    made.defined.reset(static_cast<std::uint8_t *>(std::calloc(extent.size, 1)), std::free);
    if (!made.defined) {
      throw std::bad_alloc();
    }
    has_had_shadows.store(true, std::memory_order_relaxed);
  }
  const os::ForkSafeLock lock(registry_mutex);
  Level &added = registry().added;
  const Registered *holder = holder_in(added, start);
  const auto next = added.upper_bound(start);
  if ((holder != nullptr && holder->extent.start != start) ||
      (next != added.end() && next->first < made.extent.end())) {
    fail(CPUDEV_ERROR_INVALID_VALUE, "the extent overlaps another that was added");
  }
  added.insert_or_assign(start, std::move(made));
  registry().snapshot = nullptr;
}

void remove_extent(const void *start) {
  const os::ForkSafeLock lock(registry_mutex);
  if (registry().added.erase(address_of(start)) == 0) {
    fail(CPUDEV_ERROR_NOT_FOUND, "no extent that was added has this start");
  }
  registry().snapshot = nullptr;
}

Extent extent_at(std::uint64_t address) noexcept {
  const os::ForkSafeLock lock(registry_mutex);
  return look_up(address);
}

std::shared_ptr<const Snapshot> Snapshot::take() {
  const os::ForkSafeLock lock(registry_mutex);
  if (registry().snapshot) {
    return registry().snapshot;
  }
  std::vector<std::uint64_t> edges{0, null_page_size};
  for (const Level *level : {&registry().allocations, &registry().added}) {
    for (const auto &[start, each] : *level) {
      edges.insert(edges.end(), {start, start + 1, each.extent.end(), each.extent.end() + 1});
    }
  }
  std::ranges::sort(edges);
  auto made = std::make_shared<Snapshot>();
  for (const std::uint64_t edge : edges) {
    const Extent extent = look_up(edge);
    const Extent *last = made->extents_.empty() ? nullptr : &made->extents_.back();
    if (last == nullptr || last->start != extent.start || last->size != extent.size ||
        last->origin != extent.origin) {
      made->addresses_.push_back(edge);
      made->extents_.push_back(extent);
    }
  }
  return registry().snapshot = made;
}

const Extent &Snapshot::at(std::uint64_t address) const noexcept {
  return extents_[std::ranges::upper_bound(addresses_, address) - addresses_.begin() - 1];
}

ShadowSpan shadow_at(std::uint64_t address) noexcept {
  const os::ForkSafeLock lock(registry_mutex);
  Level &added = registry().added;
  if (Registered *holder = holder_in(added, address)) {
    holder->is_all_written = false;
    return {holder->extent.start, holder->extent.end(), holder->defined};
  }
  const auto next = added.upper_bound(address);
  return {next != added.begin() ? std::prev(next)->second.extent.end() : 0,
          next != added.end() ? next->first : UINT64_MAX, nullptr};
}

void mark_written(std::uint64_t start, std::uint64_t size) noexcept {
  for (const std::uint64_t end = start + std::min(size, UINT64_MAX - start); start < end;) {
    const ShadowSpan span = shadow_at(start);
    if (span.defined) {
      std::fill_n(span.defined.get() + (start - span.start), std::min(end, span.end) - start, 0xff);
    }
    start = span.end;
  }
}

void mark_all_written() noexcept {
  const os::ForkSafeLock lock(registry_mutex);
  for (auto &[start, each] : registry().added) {
    if (each.defined && !std::exchange(each.is_all_written, true)) {
      std::fill_n(each.defined.get(), each.extent.size, 0xff);
    }
  }
}

void copy_shadow(std::uint64_t to, std::uint64_t from, std::uint64_t size) noexcept {
  while (size != 0) {
    const ShadowSpan destination = shadow_at(to);
    const ShadowSpan source = shadow_at(from);
    const std::uint64_t step = std::min({size, destination.end - to, source.end - from});
    if (destination.defined) {
      std::uint8_t *first = destination.defined.get() + (to - destination.start);
      if (source.defined) {
        std::copy_n(source.defined.get() + (from - source.start), step, first);
      } else {
        std::fill_n(first, step, 0xff);
      }
    }
    to += step;
    from += step;
    size -= step;
  }
}

} // namespace cpudev::check
