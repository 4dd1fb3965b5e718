#include "check/barriers.hpp"

#include <algorithm>
#include <span>

namespace cpudev::check {

Barriers::Meeting Barriers::close(std::uint32_t index) noexcept {
  constexpr std::uint32_t scope_flag = target::CheckSite::of_sub_group;
  const std::uint32_t scope = items_[index].site->flags & scope_flag;
  const auto all = static_cast<std::uint32_t>(items_.size());
  const std::uint32_t first = scope != 0 ? index - index % sub_group_size_ : 0;
  const std::uint32_t end = scope != 0 ? std::min(first + sub_group_size_, all) : all;
  const auto takes_part = [&](const Item &item) {
    return item.site != nullptr && (item.site->flags & scope_flag) == scope;
  };

  Meeting meeting{.index = first, .expected = end - first};
  while (!takes_part(items_[meeting.index])) {
    ++meeting.index;
  }
  meeting.site = items_[meeting.index].site;
  // Usually all have come, with the same flags.
  const std::span team = std::span(items_).subspan(first, meeting.expected);
  const Item lowest = items_[meeting.index];
  if (std::ranges::all_of(team, [&](const Item &item) {
        return item.site == lowest.site && item.fence_flags == lowest.fence_flags;
      })) {
    meeting.arrived = meeting.expected;
    meeting.fence_flags = lowest.fence_flags;
    std::ranges::fill(team, Item{});
    return meeting;
  }
  for (std::uint32_t each = end; each-- != first;) {
    if (items_[each].site == meeting.site) {
      ++meeting.arrived;
    } else {
      meeting.absent_index = each;
      meeting.absent_site = items_[each].site;
    }
  }
  for (std::uint32_t each = first; each != end; ++each) {
    if (takes_part(items_[each])) {
      meeting.fence_flags |= items_[each].fence_flags;
      items_[each] = {nullptr, 0, meeting.is_divergent()};
    }
  }
  return meeting;
}

} // namespace cpudev::check
