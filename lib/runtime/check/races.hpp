// Finds data races, from a history of the accesses to each granule of memory.
//
// A granule remembers its last write and two other accesses. Those are reads, or older writes that
// the last one does not stand for. One of them is the oldest that is still unordered, so a third
// can be dropped: a work-item that writes later differs from at least one of the two.
#pragma once

#include "check/ordering.hpp"
#include "target/checks.hpp"

#include <memory>

namespace cpudev::check {

class Races {
public:
  using Site = const target::CheckSite *;

  Races(Ordering &ordering, bool reports_equal_stores) noexcept
      : ordering_(ordering), reports_equal_stores_(reports_equal_stores) {}

  /// Records an access, with the parameters of CheckServices::access. Returns an earlier one that
  /// it races with, whose site is zero if there is none.
  Access add(Site site, std::uint32_t index, Space space, std::uint64_t address, std::uint64_t size,
             std::uint64_t value);

  Site site_of(const Access &access) const noexcept { return sites_[access.site - 1]; }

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

  Page &page_at(std::uint64_t address);
  std::uint16_t number_of(Site site);
  bool races_with(const Access &earlier, Current &current) const noexcept;
  void keep(Page &page, std::size_t granule, const Access &access, Space space) const;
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

} // namespace cpudev::check
