/// @file
/// Sizes and positions. As in SYCL and in C arrays, the last axis varies fastest; the C API lists
/// the same axes in the opposite order.
#ifndef CPUDEV_CPP_RANGE_HPP
#define CPUDEV_CPP_RANGE_HPP

#include <cpudev/cpp/error.hpp>

#include <type_traits>

CPUDEV_BEGIN_NAMESPACE

namespace detail {

struct sizes;
struct positions;

template <class Integer> constexpr std::uint64_t to_extent(Integer value) {
  if constexpr (std::is_signed_v<Integer>) {
    if (value < 0) {
      throw error(status::invalid_range, "a size or id is negative: " + std::to_string(value));
    }
  }
  return static_cast<std::uint64_t>(value);
}

template <int Rank, class... Values>
using if_integers =
    std::enable_if_t<sizeof...(Values) == Rank && (std::is_integral_v<Values> && ...), int>;

} // namespace detail

/// One number for each axis: what a range and an id have in common.
template <class Meaning, int Rank> class coordinates {
  static_assert(Rank >= 1 && Rank <= 3, "the rank must be 1, 2 or 3");

public:
  /// All zero.
  constexpr coordinates() noexcept = default;

  /// From one integer for each axis. A negative one throws status::invalid_range.
  template <class... Values, detail::if_integers<Rank, Values...> = 0>
  constexpr coordinates(Values... values) : values_{detail::to_extent(values)...} {}

  /// The number on one axis.
  constexpr std::uint64_t operator[](int axis) const noexcept { return values_[axis]; }

  /// The number on one axis.
  constexpr std::uint64_t &operator[](int axis) noexcept { return values_[axis]; }

  /// Whether all axes are equal.
  friend constexpr bool operator==(const coordinates &a, const coordinates &b) noexcept {
    bool same = true;
    for (int axis = 0; axis < Rank; ++axis) {
      same = same && a[axis] == b[axis];
    }
    return same;
  }

  /// Whether any axis differs.
  friend constexpr bool operator!=(const coordinates &a, const coordinates &b) noexcept {
    return !(a == b);
  }

private:
  std::uint64_t values_[static_cast<std::size_t>(Rank)]{};
};

/// A size on each axis, such as `range{rows, columns}`.
template <int Rank> struct range : coordinates<detail::sizes, Rank> {
  using coordinates<detail::sizes, Rank>::coordinates;

  /// The number of items. Throws status::invalid_range if that overflows.
  constexpr std::uint64_t size() const {
    std::uint64_t items = 1;
    bool overflows = false;
    for (int axis = 0; axis < Rank; ++axis) {
      if ((*this)[axis] == 0) {
        return 0;
      }
      overflows = __builtin_mul_overflow(items, (*this)[axis], &items) || overflows;
    }
    return overflows ? throw error(status::invalid_range, "the range has 2^64 items or more")
                     : items;
  }
};

/// A position on each axis, such as `id{row, column}`.
template <int Rank> struct id : coordinates<detail::positions, Rank> {
  using coordinates<detail::positions, Rank>::coordinates;
};

/// @cond
template <class... Values> range(Values...) -> range<int{sizeof...(Values)}>;
template <class... Values> id(Values...) -> id<int{sizeof...(Values)}>;
/// @endcond

namespace detail {

template <template <int> class Typed, int Rank, class Axes>
Typed<Rank> from_c_order(const Axes &axes) {
  Typed<Rank> typed;
  for (int axis = 0; axis < Rank; ++axis) {
    typed[Rank - 1 - axis] = axes[static_cast<std::size_t>(axis)];
  }
  return typed;
}

template <class Meaning, int Rank>
void to_c_order(const coordinates<Meaning, Rank> &typed, std::uint64_t (&axes)[3]) noexcept {
  for (int axis = 0; axis < Rank; ++axis) {
    axes[axis] = typed[Rank - 1 - axis];
  }
}

} // namespace detail

/// The work-items of a launch, and its options. A count or a range converts to one.
class nd_range {
public:
  /// `count` items on one axis.
  template <class Integer, detail::if_integers<1, Integer> = 0>
  nd_range(Integer count) : nd_range(range<1>(count)) {}

  /// `global` items, whose ids start at `offset`, in groups of `local`. With `local` all zero, the
  /// kernel or the library chooses. Groups at the far edge may be partial.
  template <int Rank>
  nd_range(const range<Rank> &global, const range<Rank> &local = {},
           const id<Rank> &offset = {}) noexcept
      : rank_(Rank) {
    detail::to_c_order(global, global_);
    detail::to_c_order(local, local_);
    detail::to_c_order(offset, offset_);
  }

  /// A copy that gives each group `bytes` of local memory beyond those that the kernel declares.
  [[nodiscard]] nd_range with_local_memory(std::uint64_t bytes) const noexcept {
    nd_range copy = *this;
    copy.local_memory_size_ = bytes;
    return copy;
  }

  /// A copy that treats subnormal numbers as zero, where the CPU can.
  [[nodiscard]] nd_range with_flush_to_zero() const noexcept {
    nd_range copy = *this;
    copy.flags_ |= CPUDEV_LAUNCH_FLUSH_TO_ZERO;
    return copy;
  }

  /// A copy in which no group may be partial, so that a chosen group size divides the range.
  [[nodiscard]] nd_range with_whole_groups() const noexcept {
    nd_range copy = *this;
    copy.flags_ |= CPUDEV_LAUNCH_WHOLE_GROUPS;
    return copy;
  }

  /// The launch as the C API describes it, without a kernel or arguments.
  cpudev_launch to_c() const noexcept {
    cpudev_launch launch{};
    launch.struct_size = sizeof launch;
    launch.rank = rank_;
    for (int axis = 0; axis < 3; ++axis) {
      launch.global_size[axis] = global_[axis];
      launch.local_size[axis] = local_[axis];
      launch.global_offset[axis] = offset_[axis];
    }
    launch.local_memory_size = local_memory_size_;
    launch.flags = flags_;
    return launch;
  }

private:
  std::uint32_t rank_;
  cpudev_launch_flags flags_ = 0;
  std::uint64_t global_[3]{};
  std::uint64_t local_[3]{};
  std::uint64_t offset_[3]{};
  std::uint64_t local_memory_size_ = 0;
};

CPUDEV_END_NAMESPACE

#endif
