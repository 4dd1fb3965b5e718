/// @file
/// Checked mode: telling the checks which memory a pointer may reach. Since 1.1.
#ifndef CPUDEV_CPP_CHECK_HPP
#define CPUDEV_CPP_CHECK_HPP

#include <cpudev/cpp/arguments.hpp>

CPUDEV_BEGIN_NAMESPACE

/// One of the checks. Its value is its bit in kernel_info::checks.
enum class check_kind : std::uint32_t {
  bounds = CPUDEV_CHECKS_BOUNDS,     ///< Accesses that their object does not allow.
  races = CPUDEV_CHECKS_RACES,       ///< Data races.
  barriers = CPUDEV_CHECKS_BARRIERS, ///< Barriers that not all of their work-items reach.
  uninit = CPUDEV_CHECKS_UNINIT,     ///< Uses of values that nothing wrote.
};

/// Whether `CPUDEV_CHECK` adds this check to kernels.
inline bool check_enabled(check_kind kind) noexcept {
  return (cpudev_checks_enabled() & static_cast<cpudev_checks>(kind)) != 0;
}

/// Gives an extent to every pointer into these elements. See cpudev_extent_add(). If they are
/// undefined, kernels must write them before they use them.
template <class T> void add_extent(const extent<T> &elements, bool is_undefined = false) {
  cpudev_extent raw = elements.to_c();
  raw.flags |= is_undefined ? cpudev_extent_flags{CPUDEV_EXTENT_UNDEFINED} : 0;
  check(cpudev_extent_add(&raw));
}

/// Withdraws what add_extent() gave.
inline void remove_extent(const void *start) { check(cpudev_extent_remove(start)); }

/// Tells the checks that the host has written these elements.
template <class T> void mark_written(const extent<T> &elements) noexcept {
  cpudev_extent_mark_written(elements.to_c().start, elements.to_c().size);
}

CPUDEV_END_NAMESPACE

#endif
