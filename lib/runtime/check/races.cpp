#include "check/races.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace cpudev::check {
namespace {

using target::CheckSite;

char *memory_at(std::uint64_t address) noexcept {
  return std::bit_cast<char *>(static_cast<std::uintptr_t>(address));
}

template <class Word> bool exchange_word(char *memory, std::uint64_t value) noexcept {
  const auto word = static_cast<Word>(value);
  const bool is_equal = std::memcmp(memory, &word, sizeof word) == 0;
  std::memcpy(memory, &word, sizeof word);
  return is_equal;
}

/// Returns whether a plain write leaves the memory as it is. The lanes of a vector all announce
/// their writes before any is performed, so this performs it too, for the next lane to compare.
bool store_early(const CheckSite &site, std::uint64_t address, std::size_t size,
                 std::uint64_t value) noexcept {
  char *memory = memory_at(address);
  const void *source = &value;
  if ((site.flags & CheckSite::is_bulk) != 0) {
    if (value == 0) {
      return std::memcmp(memory, memory + 1, size - 1) == 0; // The byte of a fill is unknown.
    }
    source = memory_at(value);
    if (std::max(address, value) - std::min(address, value) < size) {
      return std::memcmp(memory, source, size) == 0; // Moving twice would change the result.
    }
  } else if (size == 4) {
    return exchange_word<std::uint32_t>(memory, value);
  } else if (size == 8) {
    return exchange_word<std::uint64_t>(memory, value);
  }
  const bool is_equal = std::memcmp(memory, source, size) == 0;
  std::memcpy(memory, source, size);
  return is_equal;
}

template <class Cell>
void split_cells(std::unique_ptr<Cell[]> &cells, std::size_t count, unsigned bits) {
  if (cells) {
    auto finer = std::make_unique_for_overwrite<Cell[]>(count);
    for (std::size_t each = 0; each < count; ++each) {
      finer[each] = cells[each >> bits];
    }
    cells = std::move(finer);
  }
}

} // namespace

[[gnu::noinline]] void Races::Page::refine(unsigned bits) {
  split_cells(writes, page_size >> bits, granule_bits - bits);
  split_cells(others, page_size >> bits, granule_bits - bits);
  granule_bits = bits;
}

[[gnu::noinline]] Races::Page &Races::find_page(std::uint64_t number) { return pages_[number]; }

inline Races::RecentPage &Races::page_at(std::uint64_t address) {
  const std::uint64_t number = page_number(address);
  auto &recent = recent_pages_[cache_slot(number)];
  if (recent.number != number) [[unlikely]] {
    recent = {number, &find_page(number), {}};
  }
  return recent;
}

/// Zero once the numbers have run out, so that such a site's accesses are not remembered.
[[gnu::noinline]] std::uint16_t Races::find_number(Site site) {
  std::uint16_t &number = site_numbers_[site];
  if (number == 0 && sites_.size() < UINT16_MAX) {
    sites_.push_back(site);
    number = static_cast<std::uint16_t>(sites_.size());
  }
  return number;
}

inline std::uint16_t Races::number_of(Site site) {
  auto &recent = recent_sites_[cache_slot(address_of(site))];
  if (recent.first != site) [[unlikely]] {
    recent = {site, find_number(site)};
  }
  return recent.second;
}

/// Returns true also for equal stores, which do not become the conflict.
inline bool Races::races_with(Access earlier, Current &current) const noexcept {
  const Access access = current.access;
  if (!earlier || (earlier.is_atomic() && access.is_atomic()) ||
      ordering_.precedes(earlier, access.index(), current.space)) {
    return false;
  }
  const bool is_harmless = (current.is_equal_store && earlier.writes() && !earlier.is_atomic()) ||
                           (current.may_be_equal_fill && earlier.site() == access.site());
  if (!is_harmless && !current.conflict) {
    current.conflict = earlier;
  }
  return true;
}

inline void Races::keep(Page &page, std::size_t granule, Access access, Space space) const {
  if (!page.others) [[unlikely]] {
    page.others = std::make_unique<Others[]>(page_size >> page.granule_bits);
  }
  Others &others = page.others[granule];
  const Access first = others[0];
  // Whatever races with an access also races with one that follows it and is no weaker.
  const bool is_replaced =
      !first || (space == Space::local && !ordering_.is_of_this_group(first)) ||
      (ordering_.is_of_this_group(first) && access.writes() >= first.writes() &&
       access.is_atomic() <= first.is_atomic() && ordering_.precedes(first, access.index(), space));
  others[is_replaced ? 0 : 1] = access;
}

inline void Races::add_read(Page &page, std::size_t granule, Current &current) const {
  if (page.writes) {
    races_with(page.writes[granule], current);
    if (page.others) {
      for (const Access other : page.others[granule]) {
        if (other.writes()) {
          races_with(other, current);
        }
      }
    }
  }
  keep(page, granule, current.access, current.space);
}

inline void Races::add_write(Page &page, std::size_t granule, Current &current) const {
  if (!page.writes) [[unlikely]] {
    page.writes = std::make_unique<Access[]>(page_size >> page.granule_bits);
  }
  const Access last = std::exchange(page.writes[granule], current.access);
  const bool is_unordered = races_with(last, current);
  if (page.others) {
    for (Access &other : page.others[granule]) {
      if (!races_with(other, current) && !current.access.is_atomic()) {
        other = {};
      }
    }
  }
  // An atomic write cannot stand for a plain one, with which further atomics may race.
  if (last && !last.is_atomic() && (is_unordered || current.access.is_atomic()) &&
      (current.space == Space::global || ordering_.is_of_this_group(last))) {
    keep(page, granule, last, current.space);
  }
}

/// Inlining all of it keeps `current` in registers.
[[gnu::flatten]] Access Races::add(Site site, std::uint32_t index, Space space,
                                   std::uint64_t address, std::uint64_t size, std::uint64_t value) {
  if (ordering_.is_exhausted() || size == 0) [[unlikely]] {
    return {};
  }
  const std::uint32_t flags = site->flags;
  const bool writes = (flags & CheckSite::writes) != 0;
  const bool is_atomic = (flags & CheckSite::is_atomic) != 0;
  const Access access{ordering_.now(), number_of(site), index, writes, is_atomic};
  Current current{access, space, false, false, {}};
  if (writes && !is_atomic && !reports_equal_stores_) {
    current.is_equal_store = store_early(*site, address, static_cast<std::size_t>(size), value);
    current.may_be_equal_fill = (flags & CheckSite::is_bulk) != 0 && value == 0;
  }
  if (is_atomic && (flags & CheckSite::reads) != 0) {
    if (const Page &page = *page_at(address).page; page.writes) {
      const Access last = page.writes[address % page_size >> page.granule_bits];
      if (last.is_atomic() && (space == Space::global || ordering_.is_of_this_group(last))) {
        ordering_.read_atomically(index, last, (flags & CheckSite::acquires) != 0);
      }
    }
  }
  const auto alignment_bits = static_cast<unsigned>(std::countr_zero(address | size));
  for (const std::uint64_t end = address + size; address < end;) {
    RecentPage &recent = page_at(address);
    Page &page = *recent.page;
    recent.words = {};
    if (alignment_bits < page.granule_bits) [[unlikely]] {
      page.refine(alignment_bits);
    }
    const std::uint64_t stop = std::min(end, (address | (page_size - 1)) + 1);
    for (const unsigned bits = page.granule_bits; address < stop; address += 1U << bits) {
      const auto granule = static_cast<std::size_t>(address % page_size >> bits);
      writes ? add_write(page, granule, current) : add_read(page, granule, current);
    }
    if (page.granule_bits == 2) {
      recent.words = {page.writes.get(), page.others.get()};
    }
  }
  if (is_atomic && writes) {
    ordering_.write_atomically(index, (flags & CheckSite::releases) != 0);
  }
  return current.conflict;
}

} // namespace cpudev::check
