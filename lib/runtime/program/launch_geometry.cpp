#include "program/launch_geometry.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <optional>
#include <span>

namespace cpudev::program {
namespace {

using Axes = Geometry::Axes;

std::string describe(const Axes &axes) { return concat(axes[0], " x ", axes[1], " x ", axes[2]); }

/// Empty if it does not fit in 64 bits.
std::optional<std::uint64_t> volume(const Axes &axes) noexcept {
  std::uint64_t product = 0;
  if (axes[2] != 0 && (__builtin_mul_overflow(axes[0], axes[1], &product) ||
                       __builtin_mul_overflow(product, axes[2], &product))) {
    return std::nullopt;
  }
  return product;
}

constexpr std::uint64_t vector_friendly = 64;

/// The most items that a chosen group may have: their item memory should stay in the cache.
std::uint64_t widest_group(const Form &form) noexcept {
  std::uint64_t items = limits::group_size.most;
  while (items > vector_friendly && form.item_memory_for(items) > (1 << 20)) {
    items /= 2;
  }
  return items;
}

/// A power of two. Groups of this size are long enough for vector loops, yet numerous enough to
/// balance a thread's share.
std::uint64_t ideal_group(std::uint64_t share, std::uint64_t least) noexcept {
  return std::bit_floor(std::clamp<std::uint64_t>(
      share / 64, std::clamp<std::uint64_t>(least, 1, vector_friendly), 1024));
}

void choose_group(std::span<std::uint64_t> group, const Axes &global_size, std::uint64_t share,
                  std::uint64_t widest) noexcept {
  std::uint64_t room = std::min(ideal_group(share, share / 4), widest);
  for (std::size_t axis = 0; axis < group.size(); ++axis) {
    group[axis] = std::clamp<std::uint64_t>(global_size[axis], 1, room);
    room >>= std::bit_width(group[axis] - 1);
  }
}

/// Of the divisors of `size` up to `room`, a power of two, the largest with the most factors of 2.
std::uint64_t vector_friendly_divisor(std::uint64_t size, std::uint64_t room) noexcept {
  const int twos = std::countr_zero(size | room);
  const std::uint64_t rest = size >> twos;
  std::uint64_t factor = std::min(room >> twos, rest);
  while (factor > 1 && rest % factor != 0) {
    --factor;
  }
  return std::max<std::uint64_t>(factor, 1) << twos;
}

void choose_whole_group(std::span<std::uint64_t> group, const Axes &global_size,
                        std::uint64_t share, std::uint64_t widest) noexcept {
  constexpr std::uint64_t lanes = 16;
  std::uint64_t room = std::min(ideal_group(share, share), widest);
  for (std::size_t axis = 0; axis < group.size(); ++axis) {
    group[axis] = vector_friendly_divisor(global_size[axis], room);
    // Rows too short to fill a vector cost more than having too few groups.
    if (axis == 0 && group[0] < lanes / 2 && room >= lanes) {
      group[0] = vector_friendly_divisor(global_size[0], std::min(room * lanes, widest));
    }
    room = std::max<std::uint64_t>(room >> std::bit_width(group[axis] - 1), 1);
  }
}

/// Chooses in units of a block that holds one sub-group and divides the range. If there is none,
/// some sub-group must be partial, and only axis 0 counts in whole ones.
void choose_group_of_sub_groups(std::span<std::uint64_t> group, Axes global_size,
                                std::uint64_t share, std::uint64_t widest, std::uint64_t size,
                                bool must_be_whole) noexcept {
  Axes unit{1, 1, 1};
  std::uint64_t missing = size;
  for (std::size_t axis = 0; axis < group.size(); ++axis) {
    unit[axis] = std::gcd(global_size[axis], missing);
    missing /= unit[axis];
  }
  if (missing != 1 && !must_be_whole) {
    unit = {size, 1, 1};
    missing = 1;
  }
  const std::uint64_t unit_items = size / missing;
  for (std::size_t axis = 0; axis < group.size(); ++axis) {
    global_size[axis] = divide_up(global_size[axis], unit[axis]);
  }
  const std::uint64_t ideal = ideal_group(share, must_be_whole ? share : share / 4);
  std::uint64_t room = std::max(std::min(ideal, widest), size) / unit_items;
  for (std::size_t axis = 0; axis < group.size(); ++axis) {
    const std::uint64_t units = must_be_whole
                                    ? vector_friendly_divisor(global_size[axis], room)
                                    : std::clamp<std::uint64_t>(global_size[axis], 1, room);
    group[axis] = units * unit[axis];
    room = std::max<std::uint64_t>(room >> std::bit_width(units - 1), 1);
  }
}

void check_group(const Axes &group, const Kernel &kernel) {
  if (std::ranges::find(group, 0) != group.end()) {
    fail(CPUDEV_ERROR_INVALID_GROUP_SIZE, "local_size is ", describe(group),
         "; give every axis a size, or none");
  }
  if (kernel.required_group_size[0] != 0 && group != kernel.required_group_size) {
    fail(CPUDEV_ERROR_INVALID_GROUP_SIZE, "kernel '", kernel.name, "' requires groups of ",
         describe(kernel.required_group_size), ", and this launch has ", describe(group));
  }
  const std::uint64_t items = volume(group).value_or(UINT64_MAX);
  limits::group_size.check(items);
  if (const std::uint64_t count = kernel.required_sub_group_count;
      count != 0 && divide_up(items, std::uint64_t{kernel.sub_group_size}) != count) {
    fail(CPUDEV_ERROR_INVALID_GROUP_SIZE, "kernel '", kernel.name, "' requires ", count,
         " sub-groups of ", kernel.sub_group_size, " in a group, and this launch has ",
         describe(group));
  }
}

} // namespace

Geometry::Geometry(const cpudev_launch &launch, const Kernel &kernel, const Form &form,
                   std::uint32_t threads)
    : rank(std::max(launch.rank, 1U)) {
  if (rank > 3) {
    fail(CPUDEV_ERROR_INVALID_RANGE, "the rank is ", rank, "; it must be 1, 2 or 3");
  }
  Axes group{1, 1, 1};
  bool is_group_given = false;
  for (std::uint32_t axis = 0; axis < rank; ++axis) {
    global_offset[axis] = launch.global_offset[axis];
    global_size[axis] = launch.global_size[axis];
    group[axis] = launch.local_size[axis];
    is_group_given |= group[axis] != 0;
    if (global_size[axis] > UINT64_MAX - global_offset[axis]) {
      fail(CPUDEV_ERROR_INVALID_RANGE, "on axis ", axis, ", offset ", global_offset[axis],
           " plus size ", global_size[axis], " overflows 64 bits");
    }
  }
  const auto items = volume(global_size);
  if (!items) {
    fail(CPUDEV_ERROR_INVALID_RANGE, describe(global_size), " work-items overflow 64 bits");
  }

  const bool must_be_whole = (launch.flags & CPUDEV_LAUNCH_WHOLE_GROUPS) != 0;
  if (is_group_given) {
    check_group(group, kernel);
  } else if (kernel.required_group_size[0] != 0) {
    std::copy_n(kernel.required_group_size.begin(), rank, group.begin());
    check_group(group, kernel);
  } else if (kernel.required_sub_group_count != 0) {
    // All the sub-groups together are the unit, and there is no room for a second.
    choose_group_of_sub_groups(std::span(group).first(rank), global_size, 0, 1,
                               kernel.largest_group(), must_be_whole);
    check_group(group, kernel);
  } else {
    const std::uint64_t share = *items >> std::bit_width(threads - 1);
    if (kernel.sub_group_size != 0) {
      choose_group_of_sub_groups(std::span(group).first(rank), global_size, share,
                                 widest_group(form), kernel.sub_group_size, must_be_whole);
    } else if (must_be_whole) {
      choose_whole_group(std::span(group).first(rank), global_size, share, widest_group(form));
    } else {
      choose_group(std::span(group).first(rank), global_size, share, widest_group(form));
    }
    // A launch that does not choose its group size can rely only on the order of its global ids, so
    // each group must cover consecutive ones.
    for (std::uint32_t axis = 1; form.has_ordered_groups && axis < rank; ++axis) {
      group[axis] =
          group[axis - 1] == global_size[axis - 1] && group[0] == global_size[0] ? group[axis] : 1;
    }
  }

  for (std::uint32_t axis = 0; axis < rank; ++axis) {
    local_size[axis] = static_cast<std::uint32_t>(group[axis]);
    group_count[axis] = divide_up(global_size[axis], group[axis]);
    if (must_be_whole && group_count[axis] * group[axis] != global_size[axis]) {
      fail(CPUDEV_ERROR_INVALID_GROUP_SIZE, "groups of ", describe(group), " do not divide ",
           describe(global_size), " work-items");
    }
  }
}

} // namespace cpudev::program
