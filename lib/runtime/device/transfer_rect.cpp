#include "device/transfer_rect.hpp"

#include "check/extents.hpp"
#include "device/transfer.hpp"
#include "os/streaming.hpp"
#include "support/error.hpp"

#include <bit>

namespace cpudev::device {
namespace {

using Shape = RectCopy::Shape;
using Pitches = RectCopy::Pitches;

/// A shorter row has too many partly written lines to gain from bypassing the caches.
constexpr std::size_t least_streamed_row = 1024;

/// A row costs about as much as this many more bytes would.
constexpr std::size_t row_overhead = 128;

/// One side of a copy that is not empty. Its rows ascend, and do not overlap each other.
class Box {
public:
  Box(const void *start, const Shape &shape, Pitches given, const char *name)
      : start_(address_of(start)), shape_(shape), name_(name) {
    pitches_.row = given.row != 0 ? given.row : shape.row_size;
    if (pitches_.row < shape.row_size) {
      fail(CPUDEV_ERROR_INVALID_RANGE, name, "_row_pitch is ", pitches_.row,
           ", less than the row_size of ", shape.row_size);
    }
    const std::size_t slice_extent = extent(shape.rows, pitches_.row, shape.row_size);
    if (shape.slices == 1) {
      pitches_.slice = slice_extent;
    } else {
      pitches_.slice =
          given.slice != 0 ? given.slice : extent(shape.rows, pitches_.row, pitches_.row);
    }
    if (pitches_.slice < slice_extent) {
      fail(CPUDEV_ERROR_INVALID_RANGE, name, "_slice_pitch is ", pitches_.slice,
           ", but a slice's rows span ", slice_extent, " bytes");
    }
    check_extent(start, extent(shape.slices, pitches_.slice, slice_extent), name);
  }

  const Pitches &pitches() const noexcept { return pitches_; }

  bool overlaps(const Box &other) const noexcept {
    if (pitches_ == other.pitches_) {
      return meets_itself_moved_by(std::max(start_, other.start_) - std::min(start_, other.start_));
    }
    // Each box skips to the other's next byte, so every iteration passes a row.
    for (std::uintptr_t mine = start_; mine != none;) {
      const std::uintptr_t theirs = other.first_byte_from(mine);
      if (theirs == mine) {
        return true;
      }
      mine = first_byte_from(theirs);
    }
    return false;
  }

private:
  /// check_extent() keeps every box below this address.
  static constexpr std::uintptr_t none = UINTPTR_MAX;

  /// The bytes from the start of the first of `count` rows or slices to the end of the last.
  std::size_t extent(std::size_t count, std::size_t pitch, std::size_t size) const {
    std::size_t bytes = 0;
    if (__builtin_mul_overflow(count - 1, pitch, &bytes) ||
        __builtin_add_overflow(bytes, size, &bytes)) {
      fail(CPUDEV_ERROR_INVALID_RANGE, count, " rows or slices, ", pitch, " bytes apart at ", name_,
           ", overflow the address space");
    }
    return bytes;
  }

  /// Whether the box overlaps a copy of itself moved by `shift` bytes: that is, whether `shift` is
  /// within a row's size of a whole number of slices and rows. For each pitch, only the two nearest
  /// multiples can be close enough.
  bool meets_itself_moved_by(std::size_t shift) const noexcept {
    const auto near_multiple = [](std::size_t bytes, std::size_t pitch, std::size_t count,
                                  auto accepts_rest) {
      const std::size_t below = bytes / pitch;
      return (below < count && accepts_rest(bytes % pitch)) ||
             (below < count - 1 && accepts_rest(pitch - bytes % pitch));
    };
    return near_multiple(shift, pitches_.slice, shape_.slices, [&](std::size_t in_slice) {
      return near_multiple(in_slice, pitches_.row, shape_.rows,
                           [&](std::size_t in_row) { return in_row < shape_.row_size; });
    });
  }

  std::uintptr_t first_byte_from(std::uintptr_t address) const noexcept {
    if (address <= start_) {
      return start_;
    }
    const std::size_t slice = (address - start_) / pitches_.slice;
    const std::size_t in_slice = (address - start_) % pitches_.slice;
    const std::size_t row = in_slice / pitches_.row;
    if (slice >= shape_.slices) {
      return none;
    }
    if (row < shape_.rows && in_slice % pitches_.row < shape_.row_size) {
      return address;
    }
    if (row + 1 < shape_.rows) {
      return start_ + slice * pitches_.slice + (row + 1) * pitches_.row;
    }
    return slice + 1 < shape_.slices ? start_ + (slice + 1) * pitches_.slice : none;
  }

  std::uintptr_t start_;
  Shape shape_;
  Pitches pitches_{};
  const char *name_;
};

} // namespace

RectCopy::RectCopy(void *destination, const void *source, const cpudev_rect &rect)
    : destination_(static_cast<std::byte *>(destination)),
      source_(static_cast<const std::byte *>(source)),
      shape_{rect.row_size, rect.rows, rect.rank == 3 ? rect.slices : 1} {
  if (rect.rank != 2 && rect.rank != 3) {
    fail(CPUDEV_ERROR_INVALID_RANGE, "rank is ", rect.rank, "; it must be 2 or 3");
  }
  if (shape_.row_size == 0 || shape_.rows == 0 || shape_.slices == 0) {
    shape_ = {};
    return;
  }
  const Box to(destination, shape_, {rect.destination_row_pitch, rect.destination_slice_pitch},
               "destination");
  const Box from(source, shape_, {rect.source_row_pitch, rect.source_slice_pitch}, "source");
  if (to.overlaps(from)) {
    fail(CPUDEV_ERROR_INVALID_VALUE, "source and destination overlap: they start ",
         distance_between(destination, source), " bytes apart, and some of their rows meet");
  }
  to_ = to.pitches();
  from_ = from.pitches();
  join_adjacent_rows();
}

void RectCopy::join_adjacent_rows() noexcept {
  for (int axis = 0; axis < 2; ++axis) {
    if (shape_.rows == 1 || (to_.row == shape_.row_size && from_.row == shape_.row_size)) {
      shape_ = {shape_.row_size * shape_.rows, shape_.slices, 1};
      to_.row = to_.slice;
      from_.row = from_.slice;
    }
  }
}

template <bool streams>
std::int32_t RectCopy::copy_part(void *self, std::uint64_t begin, std::uint64_t end) noexcept {
  // By value, or each memcpy would force a reload.
  const RectCopy copy = *static_cast<const RectCopy *>(self);
  const Shape &shape = copy.shape_;
  const auto first = static_cast<std::size_t>(begin);
  std::size_t column = first % shape.row_size;
  std::size_t row = first / shape.row_size % shape.rows;
  std::size_t slice = first / shape.row_size / shape.rows;
  for (auto left = static_cast<std::size_t>(end - begin); left != 0; column = 0) {
    std::byte *to = copy.destination_ + slice * copy.to_.slice + row * copy.to_.row + column;
    const std::byte *from = copy.source_ + slice * copy.from_.slice + row * copy.from_.row + column;
    const std::size_t size = std::min(left, shape.row_size - column);
    if constexpr (streams) {
      os::stream_copy(to, from, size);
    } else {
      std::memcpy(to, from, size);
    }
    left -= size;
    if (++row == shape.rows) {
      row = 0;
      ++slice;
    }
  }
  if constexpr (streams) {
    os::finish_streaming();
  }
  return 0;
}

void RectCopy::copy_shadows() const noexcept {
  for (std::size_t slice = 0; slice < shape_.slices; ++slice) {
    for (std::size_t row = 0; row < shape_.rows; ++row) {
      check::copy_shadow(address_of(destination_) + slice * to_.slice + row * to_.row,
                         address_of(source_) + slice * from_.slice + row * from_.row,
                         shape_.row_size);
    }
  }
}

Outcome RectCopy::run(const scheduler::Context &context) const noexcept {
  if (check::keeps_shadows()) [[unlikely]] {
    copy_shadows();
  }
  auto *self = const_cast<RectCopy *>(this);
  const std::uint64_t rows = shape_.rows * shape_.slices;
  const std::uint64_t bytes = rows * shape_.row_size;
  if (bytes < least_shared_copy && bytes + rows * row_overhead < least_shared_copy) {
    if (bytes != 0) {
      copy_part<false>(self, 0, bytes);
    }
    return {};
  }
  const bool streams =
      shape_.row_size >= least_streamed_row && outgrows_caches(2 * bytes, context.team);
  scheduler::Range range =
      byte_range(streams ? copy_part<true> : copy_part<false>, self, bytes,
                 shape_.row_size < transfer_grain ? shape_.row_size : transfer_grain);
  // A byte's cost depends on the length of its row.
  range.identity += static_cast<std::uint64_t>(std::countl_zero(shape_.row_size));
  return scheduler::run(context, range);
}

} // namespace cpudev::device
