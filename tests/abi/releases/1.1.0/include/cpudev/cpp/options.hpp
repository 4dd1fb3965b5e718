/// @file
/// The options of a device, and the shape of a rectangular copy.
#ifndef CPUDEV_CPP_OPTIONS_HPP
#define CPUDEV_CPP_OPTIONS_HPP

#include <cpudev/cpp/error.hpp>

#include <chrono>
#include <optional>

CPUDEV_BEGIN_NAMESPACE

/// Caps on a new device.
struct device_options {
  /// The most threads that run one launch. Zero, or more than the parent has, means all.
  std::uint32_t max_threads = 0;
  /// The longest that a thread spins for more work before it sleeps. Unset, it is the parent's.
  std::optional<std::chrono::microseconds> spin = std::nullopt;
};

/// The shape of a rectangular copy, in bytes. A pitch is the distance from the start of one row or
/// slice to the start of the next, and zero means that there is no gap between them.
struct rect {
  std::size_t row_size = 0;                ///< The bytes to copy from each row.
  std::size_t rows = 1;                    ///< The rows in each slice.
  std::size_t slices = 1;                  ///< The slices.
  std::size_t destination_row_pitch = 0;   ///< At least `row_size`.
  std::size_t destination_slice_pitch = 0; ///< Enough to pass the end of a slice's last row.
  std::size_t source_row_pitch = 0;        ///< As for the destination.
  std::size_t source_slice_pitch = 0;      ///< As for the destination.
};

namespace detail {

inline std::uint32_t to_c(std::optional<std::chrono::microseconds> spin) {
  if (!spin) {
    return 0;
  }
  const auto time = spin->count();
  if (time < 0 || time >= CPUDEV_SPIN_NONE) {
    throw error(status::invalid_value,
                "a spin time of " + std::to_string(time) + " microseconds is out of range");
  }
  return time == 0 ? CPUDEV_SPIN_NONE : static_cast<std::uint32_t>(time);
}

inline cpudev_device_options to_c(const device_options &options) {
  cpudev_device_options raw{};
  raw.struct_size = sizeof raw;
  raw.max_threads = options.max_threads;
  raw.spin_us = to_c(options.spin);
  return raw;
}

inline cpudev_rect to_c(const rect &shape) noexcept {
  cpudev_rect raw{};
  raw.struct_size = sizeof raw;
  raw.rank = shape.slices == 1 ? 2 : 3;
  raw.row_size = shape.row_size;
  raw.rows = shape.rows;
  raw.slices = shape.slices;
  raw.destination_row_pitch = shape.destination_row_pitch;
  raw.destination_slice_pitch = shape.destination_slice_pitch;
  raw.source_row_pitch = shape.source_row_pitch;
  raw.source_slice_pitch = shape.source_slice_pitch;
  return raw;
}

/// `T`, where it may be copied as bytes. It takes no part in deduction.
template <class T> using copyable = std::enable_if_t<std::is_trivially_copyable_v<T>, T>;

} // namespace detail

CPUDEV_END_NAMESPACE

#endif
