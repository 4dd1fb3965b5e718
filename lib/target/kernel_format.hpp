// What the compiler and the runtime must agree on about a kernel, and <cpudev/kernel.h> states in
// words or writes only through its macros. docs/reference/kernel-format.md fixes these values.
#pragma once

#include "support/rounding.hpp"

#include <cstdint>
#include <string_view>

namespace cpudev::target {

/// The function that a kernel library exports.
inline constexpr char table_function[] = "cpudev_library_table";

/// The kernel that runs once when a program is loaded, and that no caller sees.
inline constexpr std::string_view initializer_kernel = "program.initializer";

inline constexpr std::string_view note_section = ".note.cpudev";
/// With its NUL, which the note's size of the owner counts.
inline constexpr std::string_view note_owner{"cpudev", sizeof "cpudev"};
inline constexpr std::uint32_t note_type = 1;
/// The type of the note that holds a Manifest.
inline constexpr std::uint32_t manifest_note_type = 2;

/// The least alignment of a launch's arguments.
inline constexpr std::uint64_t argument_alignment = 16;

/// Any thread has this much stack to spare, so a record states only a greater need. The runtime
/// adds a margin for spilled registers.
inline constexpr std::uint64_t usual_stack_size = 16 << 10;

inline constexpr std::uint64_t item_capacity_step = 64;

/// The work-items that a group's item memory has room for. The spare step lets vector code overrun
/// the last row.
constexpr std::uint64_t item_capacity(std::uint64_t group_items) noexcept {
  return round_up(group_items, item_capacity_step) + item_capacity_step;
}

} // namespace cpudev::target
