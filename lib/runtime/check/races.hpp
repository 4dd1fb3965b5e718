// Finds data races, from a history of the accesses to each granule of memory.
//
// A granule remembers its last write and two other accesses. Those are reads, or older writes that
// the last one does not stand for. One of them is the oldest that is still unordered, so a third
// can be dropped: a work-item that writes later differs from at least one of the two.
#pragma once

#include "check/ordering.hpp"
#include "support/address.hpp"
#include "target/checks.hpp"

#include <bit>
#include <cstring>
#include <memory>

namespace cpudev::check {

class Races {
public:
  using Site = const target::CheckSite *;

  Races(Ordering &ordering, bool reports_equal_stores) noexcept
      : ordering_(ordering), reports_equal_stores_(reports_equal_stores) {}

  /// Records an access, with the parameters of CheckServices::access. Returns an earlier one that
  /// it races with, if there is any.
  Access add(Site site, std::uint32_t index, Space space, std::uint64_t address, std::uint64_t size,
             std::uint64_t value);

  /// Does the same for the usual access, which is plain, of whole granules and plainly free of
  /// races. If it returns false, call add().
  bool try_add(Site site, std::uint32_t index, Space space, std::uint64_t address,
               std::uint64_t size, std::uint64_t value) noexcept;

  Site site_of(Access access) const noexcept { return sites_[access.site() - 1]; }

private:
  static constexpr unsigned page_bits = 12;
  static constexpr std::uint64_t page_size = 1 << page_bits;

  using Others = std::array<Access, 2>;

  /// Memory that is only read or only written needs just one of the two arrays.
  struct Page {
    void refine(unsigned bits);

    /// A granule has 4 bytes, until the page sees a smaller access.
    unsigned granule_bits = 2;
    std::unique_ptr<Access[]> writes;
    std::unique_ptr<Others[]> others;
  };

  /// The access that is being added.
  struct Current {
    Access access;
    Space space;
    /// It stores what the memory holds already, and that is not to be reported.
    bool is_equal_store;
    /// Another lane's fill at the same site may not have reached the memory yet.
    bool may_be_equal_fill;
    Access conflict;
  };

  static std::size_t cache_slot(std::uint64_t key) noexcept {
    return static_cast<std::size_t>(key * 0x9e3779b97f4a7c15 >> 56);
  }
  /// Zero marks an empty slot.
  static std::uint64_t page_number(std::uint64_t address) noexcept {
    return (address >> page_bits) + 1;
  }

  Page &find_page(std::uint64_t number);
  std::uint16_t find_number(Site site);
  Page &page_at(std::uint64_t address);
  std::uint16_t number_of(Site site);
  bool races_with(Access earlier, Current &current) const noexcept;
  void keep(Page &page, std::size_t granule, Access access, Space space) const;
  void add_read(Page &page, std::size_t granule, Current &current) const;
  void add_write(Page &page, std::size_t granule, Current &current) const;

  Ordering &ordering_;
  bool reports_equal_stores_;
  std::unordered_map<std::uint64_t, Page> pages_;
  std::unordered_map<Site, std::uint16_t> site_numbers_;
  std::vector<Site> sites_;
  // Direct-mapped caches of the two maps.
  std::array<std::pair<std::uint64_t, Page *>, 256> recent_pages_{};
  std::array<std::pair<Site, std::uint16_t>, 256> recent_sites_{};
};

[[gnu::always_inline]] inline bool Races::try_add(Site site, std::uint32_t index, Space space,
                                                  std::uint64_t address, std::uint64_t size,
                                                  std::uint64_t value) noexcept {
  const auto [number, page] = recent_pages_[cache_slot(page_number(address))];
  const auto [known_site, site_number] = recent_sites_[cache_slot(address_of(site))];
  const std::uint64_t offset = address % page_size;
  if (number != page_number(address) || known_site != site || page->granule_bits != 2 ||
      (address | size) % 4 != 0 || size > page_size - offset || ordering_.is_exhausted()) {
    return false;
  }
  const auto is_ordered = [&](Access earlier) __attribute__((always_inline)) {
    return ordering_.plainly_precedes(earlier, index, space);
  };
  Access *const writes = page->writes.get();
  Others *const others = page->others.get();
  const std::uint64_t end = (offset + size) / 4;
  if (site->flags == target::CheckSite::reads && others != nullptr) {
    const Access access(ordering_.now(), site_number, index, false, false);
    for (std::uint64_t granule = offset / 4; granule != end; ++granule) {
      const auto [first, second] = others[granule];
      if (writes != nullptr &&
          (!is_ordered(writes[granule]) || first.writes() || second.writes())) {
        return false;
      }
      others[granule][is_ordered(first) ? 0 : 1] = access;
    }
    return true;
  }
  if (site->flags != target::CheckSite::writes || writes == nullptr) {
    return false;
  }
  for (std::uint64_t granule = offset / 4; granule != end; ++granule) {
    if (!is_ordered(writes[granule])) {
      return false;
    }
    if (others != nullptr) {
      if (!is_ordered(others[granule][0]) || !is_ordered(others[granule][1])) {
        return false;
      }
      others[granule] = {};
    }
    writes[granule] = Access(ordering_.now(), site_number, index, true, false);
  }
  // As in add(), the next lane's store is compared with this one.
  void *memory = std::bit_cast<void *>(static_cast<std::uintptr_t>(address));
  size == 4 ? std::memcpy(memory, &value, 4) : std::memcpy(memory, &value, 8);
  return true;
}

} // namespace cpudev::check
