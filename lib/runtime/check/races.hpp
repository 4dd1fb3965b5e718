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

  /// Does the same for the usual access, which is plain or a relaxed update, of whole granules and
  /// plainly free of races. If it returns false, call add().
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

  /// A page's arrays, if its granules have 4 bytes. Otherwise both are null.
  struct Words {
    Access *writes = nullptr;
    Others *others = nullptr;
  };

  struct RecentPage {
    std::uint64_t number = 0;
    Page *page = nullptr;
    /// Saves try_add() a load. add() renews it whenever it may change the page.
    Words words;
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
  RecentPage &page_at(std::uint64_t address);
  std::uint16_t number_of(Site site);
  bool races_with(Access earlier, Current &current) const noexcept;
  void keep(Page &page, std::size_t granule, Access access, Space space) const;
  bool try_read(Words words, std::size_t granule, std::uint32_t index, Access access,
                Space space) const noexcept;
  bool try_write(Words words, std::size_t granule, std::uint32_t index, Access access,
                 Space space) const noexcept;
  bool try_update(Words words, std::size_t granule, std::uint32_t index, Access access,
                  Space space) noexcept;
  void add_read(Page &page, std::size_t granule, Current &current) const;
  void add_write(Page &page, std::size_t granule, Current &current) const;

  Ordering &ordering_;
  bool reports_equal_stores_;
  std::unordered_map<std::uint64_t, Page> pages_;
  std::unordered_map<Site, std::uint16_t> site_numbers_;
  std::vector<Site> sites_;
  // Direct-mapped caches of the two maps.
  std::array<RecentPage, 256> recent_pages_{};
  std::array<std::pair<Site, std::uint16_t>, 256> recent_sites_{};
};

[[gnu::always_inline]] inline bool Races::try_read(Words words, std::size_t granule,
                                                   std::uint32_t index, Access access,
                                                   Space space) const noexcept {
  if (words.others == nullptr) {
    return false;
  }
  Others &others = words.others[granule];
  const auto is_ordered = [&](Access earlier) __attribute__((always_inline)) {
    return ordering_.plainly_precedes(earlier, index, space);
  };
  if (words.writes != nullptr && !is_ordered(words.writes[granule])) {
    return false;
  }
  const auto [first, second] = others;
  if (!first.writes() && !second.writes()) [[likely]] {
    // Later loads may have to wait for a store's address, so that must not depend on the history.
    const bool is_replaced = is_ordered(first);
    others[0] = is_replaced ? access : first;
    others[1] = is_replaced ? second : access;
    return true;
  }
  if (!is_ordered(first) || !is_ordered(second)) {
    return false;
  }
  // As in keep(), a read cannot stand for a write.
  others[first.writes() && ordering_.is_of_this_group(first) ? 1 : 0] = access;
  return true;
}

[[gnu::always_inline]] inline bool Races::try_write(Words words, std::size_t granule,
                                                    std::uint32_t index, Access access,
                                                    Space space) const noexcept {
  if (words.writes == nullptr || !ordering_.plainly_precedes(words.writes[granule], index, space)) {
    return false;
  }
  if (words.others != nullptr) {
    Others &others = words.others[granule];
    if (!ordering_.plainly_precedes(others[0], index, space) ||
        !ordering_.plainly_precedes(others[1], index, space)) {
      return false;
    }
    others = {};
  }
  words.writes[granule] = access;
  return true;
}

/// For a relaxed read-modify-write that follows another atomic write.
[[gnu::always_inline]] inline bool Races::try_update(Words words, std::size_t granule,
                                                     std::uint32_t index, Access access,
                                                     Space space) noexcept {
  const auto is_harmless = [&](Access other) __attribute__((always_inline)) {
    return ordering_.plainly_precedes(other, index, space) || other.is_atomic();
  };
  if (words.writes == nullptr) {
    return false;
  }
  const Access last = words.writes[granule];
  if (!last.is_atomic() ||
      (words.others != nullptr &&
       !(is_harmless(words.others[granule][0]) && is_harmless(words.others[granule][1]))) ||
      !ordering_.try_write_relaxed(index)) {
    return false;
  }
  if (space == Space::global || ordering_.is_of_this_group(last)) {
    ordering_.read_atomically(index, last, false);
  }
  words.writes[granule] = access;
  return true;
}

[[gnu::always_inline]] inline bool Races::try_add(Site site, std::uint32_t index, Space space,
                                                  std::uint64_t address, std::uint64_t size,
                                                  std::uint64_t value) noexcept {
  using target::CheckSite;
  const RecentPage &recent = recent_pages_[cache_slot(page_number(address))];
  const std::uint64_t offset = address % page_size;
  if (recent.number != page_number(address) || (address | size) % 4 != 0 ||
      (size > 4 && size > page_size - offset) || ordering_.is_exhausted()) {
    return false;
  }
  const auto &[known_site, site_number] = recent_sites_[cache_slot(address_of(site))];
  if (known_site != site) {
    return false;
  }
  const auto first = static_cast<std::size_t>(offset / 4);
  if (site->flags == CheckSite::reads) {
    const Access access(ordering_.now(), site_number, index, false, false);
    for (std::size_t each = 0; each != size / 4; ++each) {
      if (!try_read(recent.words, first + each, index, access, space)) {
        return false;
      }
    }
    return true;
  }
  if (site->flags == CheckSite::writes) {
    const Access access(ordering_.now(), site_number, index, true, false);
    for (std::size_t each = 0; each != size / 4; ++each) {
      if (!try_write(recent.words, first + each, index, access, space)) {
        return false;
      }
    }
    // As in add(), the next lane's store is compared with this one.
    void *memory = std::bit_cast<void *>(static_cast<std::uintptr_t>(address));
    size == 4 ? std::memcpy(memory, &value, 4) : std::memcpy(memory, &value, 8);
    return true;
  }
  return site->flags == (CheckSite::reads | CheckSite::writes | CheckSite::is_atomic) &&
         size == 4 &&
         try_update(recent.words, first, index,
                    Access(ordering_.now(), site_number, index, true, true), space);
}

} // namespace cpudev::check
