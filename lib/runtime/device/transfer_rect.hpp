#pragma once

#include "scheduler/range.hpp"

#include <cpudev/transfer.h>

namespace cpudev::device {

/// A copy of a rectangle or a box. Making one checks it; it can then run many times.
class RectCopy {
public:
  RectCopy(void *destination, const void *source, const cpudev_rect &rect);

  Outcome run(const scheduler::Context &context) const noexcept;

  struct Shape {
    std::size_t row_size;
    std::size_t rows;
    std::size_t slices;
  };

  struct Pitches {
    std::size_t row;
    std::size_t slice;

    bool operator==(const Pitches &) const = default;
  };

private:
  /// `begin` and `end` count the bytes to copy, so that a few long rows are shared out too.
  template <bool streams>
  static std::int32_t copy_part(void *self, std::uint64_t begin, std::uint64_t end) noexcept;

  void join_adjacent_rows() noexcept;
  void copy_shadows() const noexcept;

  std::byte *destination_;
  const std::byte *source_;
  Shape shape_;
  Pitches to_{};
  Pitches from_{};
};

} // namespace cpudev::device
