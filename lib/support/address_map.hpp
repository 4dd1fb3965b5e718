#pragma once

#include "support/address.hpp"

#include <cstddef>
#include <functional>
#include <map>
#include <utility>

namespace cpudev {

/// Maps ranges of addresses, which must not overlap, to values. Ranges go in and come out as nodes,
/// so that a caller can allocate and free them outside its lock.
template <class T> class AddressMap {
public:
  struct Range {
    const void *base;
    std::size_t size;
    T value;
  };

private:
  /// The order is descending, so that lower_bound() gives the nearest base at or below an address.
  using Ranges = std::map<std::uintptr_t, Range, std::greater<>>;

public:
  using Node = typename Ranges::node_type;

  static Node make_node(const void *base, std::size_t size, T value) {
    Ranges single;
    return single.extract(
        single.emplace(address_of(base), Range{base, size, std::move(value)}).first);
  }

  void insert(Node node) noexcept { ranges_.insert(std::move(node)); }

  /// Removes the range that starts at `base`. The node is empty if none does.
  Node extract(const void *base) noexcept { return ranges_.extract(address_of(base)); }

  /// Returns the range that holds the byte at `pointer`, or null.
  const Range *find(const void *pointer) const noexcept {
    const auto nearest = ranges_.lower_bound(address_of(pointer));
    return nearest != ranges_.end() && address_of(pointer) - nearest->first < nearest->second.size
               ? &nearest->second
               : nullptr;
  }

  template <class Visit> void for_each(Visit visit) const {
    for (const auto &[address, range] : ranges_) {
      visit(range);
    }
  }

private:
  Ranges ranges_;
};

} // namespace cpudev
